# The locales of the generated tables, by Faker's name for them.
#   weight   how often a table is in this locale (default 1)
#   mimesis  the matching folder of Mimesis, for more names, streets and companies
en_US: {weight: 14, mimesis: en}
en_GB: {weight: 5, mimesis: en-gb}
en_AU: {weight: 3, mimesis: en-au}
en_CA: {weight: 2, mimesis: en-ca}
en_IN: {weight: 2}
en_IE: {}
en_NZ: {}
de_DE: {weight: 5, mimesis: de}
de_AT: {mimesis: de-at}
de_CH: {mimesis: de-ch}
fr_FR: {weight: 4, mimesis: fr}
fr_CA: {}
es_ES: {weight: 3, mimesis: es}
es_MX: {mimesis: es-mx}
es_AR: {}
es_CO: {}
es_CL: {}
pt_BR: {weight: 2, mimesis: pt-br}
pt_PT: {mimesis: pt}
it_IT: {weight: 3, mimesis: it}
nl_NL: {weight: 2, mimesis: nl}
nl_BE: {mimesis: nl-be}
sv_SE: {mimesis: sv}
da_DK: {mimesis: da}
no_NO: {mimesis: "no"}
fi_FI: {mimesis: fi}
pl_PL: {weight: 2, mimesis: pl}
cs_CZ: {mimesis: cs}
sk_SK: {mimesis: sk}
hu_HU: {mimesis: hu}
ro_RO: {}
hr_HR: {mimesis: hr}
tr_TR: {mimesis: tr}
id_ID: {}
vi_VN: {}
ru_RU: {weight: 2, mimesis: ru}
uk_UA: {mimesis: uk}
el_GR: {mimesis: el}
he_IL: {}
fa_IR: {mimesis: fa}
ar_DZ: {mimesis: ar-dz}
hi_IN: {}
th_TH: {}
ja_JP: {mimesis: ja}
zh_CN: {mimesis: zh}
ko_KR: {mimesis: ko}
