# How the firm of sample_data/ uses its customer list, and what each mistake costs, in dollars.
# Attributes have the names of the golden record. Whatever is not given here is learned from the claims.
attributes:
  Plan:
    domain: [basic, plus, premium]
    prior: {basic: 0.55, plus: 0.30, premium: 0.15}

queries:
  # Forgetting a premium customer costs far more than a gift sent to someone else.
  - name: premium gift
    sql: SELECT "Last Name", Street, Zip FROM customers WHERE Plan = 'premium'
    frequency: 1
    cost_if_missed: 40
    cost_if_wrongly_selected: 8
    cost_if_misrepresented: {Last Name: 2, Street: 8, Zip: 3}

  - name: upgrade offer
    sql: SELECT "First Name", Email FROM customers WHERE Plan = 'basic'
    frequency: 12
    cost_if_missed: 0.30
    cost_if_wrongly_selected: 0.10
    cost_if_misrepresented: {First Name: 0.05, Email: 0.30}

  - name: west coast calls
    sql: SELECT Phone FROM customers WHERE State IN ('CA', 'OR', 'WA')
    frequency: 2
    cost_if_missed: 3
    cost_if_wrongly_selected: 1.50
    cost_if_misrepresented: {Phone: 1.50}
