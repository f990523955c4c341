attributes:
  plan: {domain: [basic, premium], prior: {basic: 0.5, premium: 0.5}, reliability: {crm: 0.8, billing: 0.9}}
queries:
  - name: gift
    sql: SELECT name FROM customers WHERE plan = 'premium'
    cost_if_missed: 20
    cost_if_wrongly_selected: 1
    cost_if_misrepresented: {name: 0}
