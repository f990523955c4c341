# The method of Vogel and Naumann (2011) as published: daqs assign-1k --config paper FILE
# classify.yaml explains each setting.
values: 500
dictionary_thresholds:
  {given_name: 0.8, family_name: 0.8, city: 0.8, county: 0.8, region: 0.8, country: 0.8, occupation: 0.8,
   gender: 0.8, honorific: 0.8, name_suffix: 0.8, month: 0.8, boolean: 0.8}
features: [letter, symbol, pattern, bigram, lookup]   # 52 + 21, 19, 676 and 8
temperature: 1
context: false
headers: false
threshold: 0.1   # the paper gives no value
# The paper gives few of its k. These follow its reasoning: what one person's record can plausibly hold.
k:
  {given_name: 2, family_name: 2, full_name: 2, initial: 1, honorific: 2, name_suffix: 1, gender: 1, date: 3,
   timestamp: 2, year: 2, month: 2, street: 2, house_number: 1, unit: 1, full_address: 1, city: 2, county: 1,
   region: 2, country: 2, postcode: 2, place: 1, coordinate: 2, phone: 3, email: 2, url: 3, username: 2,
   organization: 2, occupation: 1, national_id: 1, credit_card: 1, iban: 1, ip_address: 1}
