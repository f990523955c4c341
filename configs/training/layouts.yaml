# The kinds of generated table. Each is a list of blocks in their usual order: [chance, classes]. Where
# the classes are split by |, one run of them is chosen; a class with ? is there half of the time.
people:
  weight: 6
  blocks:
    - [0.75, identifier]
    - [0.15, identifier | category | national_id]
    - [1, &name "honorific? given_name family_name | given_name family_name | family_name given_name | given_name initial family_name name_suffix? | family_name given_name given_name name_suffix? | full_name | full_name | honorific? full_name | full_name given_name family_name | given_name given_name family_name full_name?"]
    - [0.4, gender]
    - [0.55, date | date | date city | date place | year | year month number | number | date city region? country]
    - [0.3, organization occupation? | occupation organization?]
    - [0.4, email phone? | phone email]
    - [0.7, &address "street unit? city region postcode country? | street city region postcode | street postcode city country? | street house_number postcode city | house_number street unit? city postcode region? | house_number street unit? city region postcode | street house_number unit? postcode city | street unit city county postcode | full_address | full_address postcode? city? | street place | city region? country? | postcode city? | street city | region county? city | place | country"]
    - [0.45, phone phone? email? | email]
    - [0.2, national_id | credit_card | iban | ip_address | national_id credit_card?]
    - [0.25, username url? | url username? username? | url url?]
    - [0.6, category category? | category region | category number]
    - [0.2, identifier identifier? identifier?]
    - [0.35, boolean boolean? | number number?]
    - [0.45, date date? | timestamp timestamp? | year]
    - [0.2, text | full_name]
organisations:
  weight: 4
  blocks:
    - [0.8, identifier identifier?]
    - [1, organization | organization | organization organization | category organization]
    - [0.7, category category? category?]
    - [0.2, full_name occupation?]
    - [0.95, *address]
    - [0.3, county region? | region county | category county | region]
    - [0.65, phone phone? email? url? | url phone? | email url]
    - [0.5, coordinate coordinate | coordinate coordinate | coordinate coordinate coordinate? | coordinate]
    - [0.4, category category? | organization | identifier category]
    - [0.4, number number? | boolean boolean?]
    - [0.35, year | date date? | timestamp]
    - [0.3, text]
records:
  weight: 1
  blocks:
    - [0.5, identifier]
    - [1, text | text text | text text category | organization | full_name | email | text organization]
    - [0.3, *name]
    - [0.5, year | date | month year | timestamp ip_address?]
    - [0.4, number number? | category boolean?]
