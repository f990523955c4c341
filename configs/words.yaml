# Words that cleaning knows, in folded form: lower case, no accents, no punctuation.
# A plain list is words apart by spaces. A map is `standard form: its other spellings`.

# Compared with the whole cell, spaces removed.
placeholders: >-
  unknown unk unkown notavailable notapplicable notgiven notprovided notknown notspecified unspecified
  undefined missing tbd tba tbc xx xxx xxxx xxxxx nodata noname nofirstname nolastname fnu lnu nmn
  nophone noemail noaddress addressunknown donotuse dummy asdf qwerty refused declined withheld anonymous
  unbekannt keine keineangabe inconnu inconnue nonrenseigne desconocido sindatos sconosciuto onbekend
  desconhecido naoinformado nieznany okand ukjent neizvestno
  none empty novalue notset notlisted nospecificado noninformato nondisponibile nondisponible nichtbekannt
  ohneangabe brakdanych netdannykh neukazano 不明 未知 なし 없음 neant nonconnu noncommunique aucun aucune notiene noconsta ninguno sinemail naotem
  naopossui nenhum sememail nessuno nessuna nonindicato nvt nichtvorhanden entfallt saknas ukendt
# Filler in most columns, but also somebody's name or a country's code. The column shows which.
placeholders_or_names: na nan null nil blank test
# What programs write for a missing value. Compared with the whole cell, punctuation and all, in any case.
missing_markers: >-
  \N n/a n.a n.a. n/d #n/a #na #nv #n/d #value! #ref! #name? #num! #null! #div/0! #wert! #bezug! <na> <null> (null) [null]
  <nil> <none> (none) (blank) (empty) (leer) none undefined
placeholder_mailboxes: >-
  none noemail no-email no_email no\.email nomail no-mail noreply no-reply donotreply do-not-reply n/a
  unknown dummy fake nobody noone asdf xx+ keine notprovided refused declined placeholder notiene nocorreo sincorreo sinemail naotem
  naopossui sememail nessuna nessuno pasdemail aucun geen geenemail brak keinemail unbekannt
# Real at somebody's own domain (email@anna-becker.de), but filler at the domains below.
doubtful_mailboxes: no na null test email
placeholder_domains: no na none null test email mail example domain noemail nomail unknown fake dummy
# Domains, without their ending, at which anybody can have a mailbox.
mail_providers: >-
  gmail googlemail yahoo ymail hotmail outlook live msn aol icloud me mac proton protonmail gmx web t-online freenet posteo
  orange wanadoo free sfr laposte libero virgilio tiscali alice yandex ya mail rambler bk list inbox qq 163 126 sina naver
  daum hanmail docomo comcast att verizon sbcglobal bellsouth cox charter earthlink btinternet sky talktalk virginmedia
  ntlworld bigpond optusnet xtra shaw rogers sympatico uol bol terra ig wp onet interia o2 seznam ziggo kpnmail telenet
  skynet bluewin telia rediffmail zoho fastmail hey email

# Letters of other scripts that are written in place of each other: Arabic and Persian keyboards, Hebrew finals,
# and the old and the simplified forms of characters that are common in names.
letter_variants: {
  ا: أ إ آ ٱ, ي: ی ى ئ ے, ك: ک, ه: ة ہ ۀ ھ, و: ؤ, כ: ך, מ: ם, נ: ן, פ: ף, צ: ץ,
  高: 髙, 崎: 﨑 嵜, 斉: 斎 齋 齊, 沢: 澤 泽, 辺: 邊 邉 边, 浜: 濱 濵, 島: 嶋 岛, 広: 廣 广, 国: 國, 桜: 櫻 樱, 恵: 惠, 徳: 德, 吉: 𠮷,
  陈: 陳, 张: 張, 刘: 劉, 黄: 黃, 杨: 楊, 吴: 吳 呉, 赵: 趙, 孙: 孫, 马: 馬, 郑: 鄭, 许: 許, 谢: 謝, 罗: 羅, 叶: 葉, 苏: 蘇, 吕: 呂,
  邓: 鄧, 冯: 馮, 韩: 韓, 萧: 蕭, 赖: 賴, 卢: 盧, 蒋: 蔣, 钱: 錢, 陆: 陸, 庄: 莊, 伟: 偉, 华: 華, 丽: 麗, 军: 軍, 强: 強, 杰: 傑,
  静: 靜, 红: 紅, 龙: 龍 竜, 凤: 鳳, 东: 東, 庆: 慶, 荣: 榮 栄, 刚: 剛, 涛: 濤, 辉: 輝, 鹏: 鵬, 艳: 艷, 兰: 蘭, 云: 雲, 宝: 寶}

# Mailboxes that belong to a firm or a household, not to one person.
role_mailboxes: >-
  info office contact kontakt contacto mail hello sales admin support service team reception enquiries
  inquiries billing accounts accounting orders post buero verwaltung secretariat sekretariat family familie
  ap ar hr it help helpdesk finance invoice invoices payables receivables payroll purchasing procurement marketing jobs
  careers press booking bookings reservations shop store frontdesk customerservice general webmaster rechnung buchhaltung
  einkauf vertrieb zentrale accueil compta comptabilite ventas administracion contabilidad contato financeiro vendas
  amministrazione segreteria administratie biuro kontor

# A name made of these words alone is nobody's: Walk-in Customer, Deleted User, The Occupier.
stand_ins: >-
  guest walkin walk in deleted removed redacted anonymised anonymized anonymous customer client cash valued current user
  the or of to our dear new present legal home owner friend
  supporter donor member patient visitor retail counter sale online web default unknown unnamed name no not given test
  first last firstname lastname sir madam unidentified male female plus one team department dept desk gast laufkunde laufkundschaft barverkauf kunde
  abteilung vorname nachname cliente consumidor final contado mostrador comptoir passage klant
# With those, these stand for whoever lives at an address, who need not be anybody that another row names.
occupants: >-
  occupier occupiers occupant occupants resident residents householder homeowner tenant boxholder neighbor neighbour postal
  bewoner bewoners bewohner anwohner hausbewohner habitant habitants ocupante residente morador
# With those, these name a desk of a firm: Accounts Payable, IT Support.
desk_words: >-
  accounts account payable receivable accounting it support help helpdesk front reception office manager admin
  administration administrator sales service services care hr human resources billing purchasing procurement finance
  payroll marketing technical tech general info enquiries inquiries shipping receiving warehouse dispatch operations
  maintenance facilities security credit control main switchboard practice store secretary treasurer headteacher
  buchhaltung einkauf vertrieb empfang zentrale sekretariat kundenservice verwaltung personalabteilung comptabilite
  accueil achats secretariat contabilidad compras ventas recepcion administracion financeiro amministrazione administratie
# A given name made of these, with a place among the siblings at most, is a child's who has none yet.
unnamed_children: baby babies infant newborn neonate twin triplet child bebe saugling zwilling neugeborenes recemnascido
child_descriptions: boy girl male female junge madchen fille garcon nino nina
birth_orders: {1: 1 a i one first, 2: 2 b ii two second, 3: 3 c iii three third, 4: 4 d iv four}
# Before a surname these name a household, as the first two do after it.
household_words: family household familie famille familia famiglia fam eheleute ehepaar
# A name with one of these is a firm's. Those that are surnames too are left out: Co, Church, Bank, Power, Law.
firm_words: >-
  inc incorporated corp corporation ltd limited llc llp plc pty pvt gmbh mbh kgaa ohg gbr sarl srl ltda oyj aps ooo oao zao
  company holdings group partners associates enterprises industries solutions systems technologies consulting logistics
  foundation trust association society institute university college academy school hospital clinic club
  services dental plumbing roofing catering engineering construction insurance realty properties motors software
  packaging manufacturing bakery pharmacy restaurant hotel studio agency foods farms ministries verein stiftung eurl sasu sprl bvba eireli
  srls spolka phu pphu sro kft zrt societe sociedad sociedade societa asociacion associazione associacao fondation fundacion fondazione
  fundacja stichting vereniging restaurante ristorante pizzeria bistrot brasserie boulangerie pharmacie farmacia apotheke apotheek backerei
  autohaus
# Of those, the ones that people bear too: Jordi Company, Wei Zao, Phu Nguyen.
firm_words_or_names: company college school trust zao phu sasu
# How the sounds of a name are spelt in different languages. They are replaced in this order.
romanisations: {
  kr: chr, sh: tsch tch sch ch, j: dzh dj zh, ni: nj, ti: tj, f: ph, k: ck q c, ks: x, "": h, u: ou oo, i: ee y, s: z, v: w}
titles:
  m: mr mister master sir herr herrn monsieur senor don signor signore dhr meneer pan
  f: mrs ms miss dame frau mme mlle madame sra srta senora dona signora sigra ra ssa dra dna mevr mevrouw mej mw pani
# What turns a man's name into a woman's, or tells the two apart: Paul, Paula, Paolo, Pauline.
gender_endings: a e o i ia ya na ne le la ina ine ette etta elle ella
# Before a colon, these only say that a phone or email of the person follows.
captions: >-
  phone tel telephone telefon mobile mobil cell handy home work office business main other day evening direct personal private privat
  festnetz portable fixe móvil movil celular casa email e-mail mail mailto p t m h w c e
honorifics: >-
  mr mrs ms miss mx dr prof sir dame rev hon capt herr frau fr mme mlle monsieur madame sr sra srta
  sig dott dhr mevr ing dipl mag med herrn mw mej mevrouw meneer ir drs dra dña doña señor señora sig\.ra dott\.ssa signor signora avv pani
  mgr inż
# "V" and "I" are left out: they are more often initials.
name_suffixes:
  jr: jr jnr junior júnior filho hijo fils
  neto: neto
  sobrinho: sobrinho
  sr: sr snr senior
  ii: ii 2nd
  iii: iii 3rd
  iv: iv 4th
# These are surnames too, so they are suffixes only after two other words.
suffixes_or_surnames: neto sobrinho filho fils
# Letters after a name that say nothing of who is meant. "Do" and "Ma" are left out: they are surnames.
degrees: phd md esq dds dvm mba cpa rn obe mbe
# Words that begin a surname. "Ben", "Al" and "Mac" are left out: they are also given names.
surname_particles: >-
  van von de der den del della di da dos das du la le ten ter zu zur el bin ibn st 't ’t het vom dei degli delle
# The words before a former surname.
born_as: née nee geb geborene formerly rozená урожд
# Surnames that are often written first. Those that are also given names are left out: Li, Lin, Kim, Lee, Yang.
leading_surnames: >-
  wang zhang liu chen huang zhao wu zhou xu zhu hu guo gao luo zheng xie tang deng cao zeng wong cheung leung ng
  nguyen nguyễn tran trần pham phạm huynh huỳnh bui bùi choi jeong hwang
# "M" means a woman in Spanish (mujer), but a man in most exports.
genders:
  m: male man mann mannlich maennlich masculin homme masculino hombre maschio muzhskoy mr herr
  f: female woman w frau weiblich feminin femme femenino feminino mujer femmina vrouw v k zh zhenskiy mrs ms

months:
  1: jan january januar janner janvier janv enero ene gennaio gen januari janeiro stycznia yanvarya
  2: feb february februar fevrier fevr fev febrero febbraio februari fevereiro lutego fevralya
  3: mar march marz maerz mrz mars marzo maart mrt marco marca marta
  4: apr april avril avr abril abr aprile kwietnia aprelya
  5: may mai mayo maggio mag mei maio maj maja maya
  6: jun june juni juin junio giugno giu junho czerwca iyunya
  7: jul july juli juillet juil julio luglio lug julho lipca iyulya
  8: aug august aout agosto ago augustus augusti sierpnia avgusta
  9: sep sept september septembre septiembre settembre set setembro wrzesnia sentyabrya
  10: oct october oktober okt octobre octubre ottobre ott outubro out pazdziernika oktyabrya
  11: nov november novembre noviembre novembro listopada noyabrya
  12: dec december dezember dez decembre diciembre dic dicembre dezembro grudnia dekabrya

address_words:
  st: street saint sankt
  str: strasse straat
  rd: road
  av: avenue ave avn avenida avda
  bd: boulevard blvd boul bld
  dr: drive drv
  ln: lane
  ct: court crt
  pl: place platz plaza plz piazza
  sq: square
  ter: terrace terr tce
  cir: circle
  cct: circuit
  cres: crescent
  cl: close
  hwy: highway
  pkwy: parkway pky
  trl: trail
  wy: way
  gdns: gardens
  gr: grove
  pde: parade
  mt: mount
  ft: fort
  hts: heights
  rte: route
  ch: chemin
  r: rue rua
  c: calle
  ul: ulica ulitsa
  "n": north
  s: south
  e: east
  w: west
  ne: northeast
  nw: northwest
  se: southeast
  sw: southwest
  1: first
  2: second
  3: third
  4: fourth
  5: fifth
  6: sixth
  7: seventh
  8: eighth
  9: ninth
  10: tenth
  11: eleventh
  12: twelfth
  apt: apartment
  fl: floor flr
  bldg: building
  ste: suite sainte
# The words that end a street's name where no comma does.
street_types: >-
  street st road rd avenue ave av boulevard blvd drive dr lane ln court ct place pl square sq terrace circle cir
  circuit crescent close highway hwy parkway pkwy trail way gardens parade loop row ter trl cres pike turnpike expressway
  freeway alley mews esplanade quay broadway
# The words that open a street's name, and the endings of those written as one word.
street_openers: rue via viale corso calle avenida avda rua carrer chemin boulevard bd avenue impasse ul ул улица пр проспект
street_endings: straße strasse str weg gasse platz allee ring damm straat laan gracht gatan vägen vej gade veien katu
# Words that begin or end the name of a town of two words.
town_openers: san santa los las new fort ft saint st el la north south east west port lake mount mt grand palo des baton bad
town_endings: city beach park springs falls heights hills rapids valley station
units: >-
  apt apartment appt app appartement flat unit suite ste room rm lot trlr spc space office whg wohnung top apto apartamento
  depto dpto puerta sala int interno bus lgh lok кв квартира оф офис
# In an address, these show that people of different surnames there are no household. _ stands for a space.
shared_premises: >-
  suite ste office offices c/o care_of care_home nursing rest_home residential_home retirement assisted_living senior_living
  hospice hospital hostel shelter dormitory student_housing barracks prison business_park business_centre business_center
  pflegeheim altenheim seniorenheim wohnheim ehpad maison_de_retraite residencia_de verpleeghuis woonzorgcentrum casa_di_riposo
# These part a building, but several flats share one.
floors: floor fl flr level bldg building block tower piso planta andar bloco etage stock og bat корп корпус стр
number_words: "no nr num number nº n° № д дом"
# In any case, with or without dots and spaces.
po_boxes: pobox postofficebox box pob postfach postbus postboks bp boîtepostale apartado apdo caixapostal casellapostale privatebag lockedbag gpobox а/я

# Compared with the whole cell, spaces removed.
regions: {
  al: alabama, ak: alaska, az: arizona, ar: arkansas, ca: california, co: colorado, ct: connecticut,
  de: delaware, dc: districtofcolumbia, fl: florida, ga: georgia, hi: hawaii, id: idaho,
  il: illinois, in: indiana, ia: iowa, ks: kansas, ky: kentucky, la: louisiana, me: maine, md: maryland,
  ma: massachusetts, mi: michigan, mn: minnesota, ms: mississippi, mt: montana, ne: nebraska,
  nv: nevada, nh: newhampshire, nj: newjersey, nm: newmexico, ny: newyork, nc: northcarolina, nd: northdakota,
  oh: ohio, ok: oklahoma, or: oregon, pa: pennsylvania, ri: rhodeisland, sc: southcarolina, sd: southdakota,
  tn: tennessee, tx: texas, ut: utah, vt: vermont, va: virginia, wa: washington westernaustralia,
  wv: westvirginia, wi: wisconsin, wy: wyoming,
  "on": ontario, qc: quebec, bc: britishcolumbia, ab: alberta, nsw: newsouthwales, vic: victoria, qld: queensland,
  tas: tasmania, mb: manitoba, sk: saskatchewan, ns: novascotia, nb: newbrunswick, sa: southaustralia,
  nt: northernterritory, act: australiancapitalterritory,
  # Beside the names in countries.txt.
  us: unitedstatesofamerica, gb: uk greatbritain, nl: thenetherlands holland, cz: czechrepublic, tr: turkey, ae: uae,
  ru: russianfederation, kr: korea republicofkorea korearepublicof, cn: prc peoplesrepublicofchina, hk: hongkong,
  ci: ivorycoast, mo: missouri macau macao, mm: myanmar burma}
# A column of regions that has only these words holds sales territories, which are no part of an address.
territories: >-
  north south east west central northeast northwest southeast southwest midwest northern southern eastern western mid
  coast region emea apac amer americas latam dach nordics international domestic nord sud ost mitte est ouest centre
  norte sur sul este oeste leste centro noord zuid oost
countries: >-
  usa us uk canada australia germany deutschland france spain espana italy italia netherlands nederland
  austria switzerland schweiz belgium poland polska portugal sweden norway denmark finland ireland brazil brasil
  mexico india japan

# Every other country code has three digits, but for 1 and 7.
two_digit_country_codes: >-
  20 27 30 31 32 33 34 36 39 40 41 43 44 45 46 47 48 49 51 52 53 54 55 56 57 58 60 61 62 63 64 65 66
  81 82 84 86 90 91 92 93 94 95 98

# Left out of an organisation's name. "Spa" and "As" stay: they are ordinary words too.
legal_forms: >-
  inc incorporated corp corporation co company ltd limited llc llp lp plc pty pvt gmbh mbh ag kg kgaa ug ohg gbr
  ev sa sas sarl srl sl ltda bv nv vof oy oyj ab aps kk ooo oao zao the and und et aktiengesellschaft eurl sasu snc sprl bvba slu sau lda
  limitada eireli srls phu pphu fhu ppuh sro kft zrt aktiebolag
# The same, of several words, once the dots after single letters are gone. _ stands for a space.
legal_phrases: >-
  limited_liability_company limited_liability_partnership public_limited_company gesellschaft_mit_beschrankter_haftung ug_haftungsbeschrankt
  eingetragener_verein societe_anonyme societe_a_responsabilite_limitee societe_par_actions_simplifiee sociedad_anonima sociedad_limitada
  sociedad_de_responsabilidad_limitada sa_de_cv sociedade_anonima sociedade_limitada societa_per_azioni societa_a_responsabilita_limitata
  besloten_vennootschap naamloze_vennootschap spolka_z_ograniczona_odpowiedzialnoscia spolka_z_oo spolka_z_o_o sp_z_oo sp_z_o_o sp_zoo
  spolka_akcyjna spolka_jawna sp_j spolka_komandytowa sp_k spolka_cywilna spol_s_ro spol_s_r_o akciova_spolecnost
  obshchestvo_s_ogranichennoy_otvetstvennostyu
# Before the number of a branch.
branch_words: store shop branch unit location no nr filiale magasin tienda sucursal loja
# An acronym leaves these out.
linking_words: of for at in on de del des du la le di da der die fur van voor y e
organization_words:
  intl: international
  natl: national
  univ: university
  assoc: association associates assn
  ctr: center centre
  svc: service services svcs
  mfg: manufacturing
  bros: brothers
  dept: department
  inst: institute
  tech: technology technologies
  st: saint
  1: i
  2: ii
  3: iii
  4: iv

# Header words that set a column apart from others of its class. Two columns with different kinds are
# never paired; nor is one of a `distinct` kind paired with a column whose header names no kind.
header_kinds:
  fax: fax telefax facsimile
  middle: middle mi zweitname otchestvo
  maiden: maiden geburtsname meisjesnaam rodowe former previous old prior
  nick: nick nickname preferred
  birth: birth born birthplace geburtsort
  mobile: mobile mobil cell cellphone handy movil portable
  home: home privat private personal landline festnetz
  work: work office business
  billing: bill billing invoice
  shipping: ship shipping delivery
  citizenship: nationality citizenship citizen staatsangehorigkeit nationalitat nationalite nacionalidad
  bank: bank banque banco banca
  insurer: insurer insurance versicherung krankenkasse assurance
  quarter: neighborhood neighbourhood ortsteil stadtteil quartier barrio colonia bairro frazione wijk dzielnica
  school: school university college alma schule ecole
  supplier: supplier vendor manufacturer carrier lieferant fournisseur proveedor
distinct_header_kinds: >-
  fax middle maiden nick birth citizenship bank insurer school supplier quarter

# Services that forward mail from an address made up for one shop or app. The person's own address is worth more.
relay_domains: >-
  privaterelay.appleid.com private.icloud.com mozmail.com relay.firefox.com duck.com simplelogin.com simplelogin.co aleeas.com anonaddy.com
  anonaddy.me addy.io passmail.net passinbox.com users.noreply.github.com members.ebay marketplace.amazon guest.booking.com guest.airbnb.com
  m.expediapartnercentral.com reply.craigslist.org convos.etsy.com
