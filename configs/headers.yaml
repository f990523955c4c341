# Header words, in many languages. Case, accents, punctuation and spaces are ignored, so `first name` also
# matches FirstName and first_name; a word of five letters or more also matches inside a compound.
# The longest phrase wins. A word may stand under several classes: the values decide between them.

classes:
  given_name: >-
    first name, given name, given names, forename, forenames, fname, first, given, name first, name given, christian name, middle name,
    middle, mname, nickname, nick, preferred name, vorname, vornamen, rufname, prénom, nombre de pila, primer nombre, nombres, primeiro nome,
    voornaam, voornamen, roepnaam, förnamn, fornavn, etunimi, imię, imiona, křestní jméno, keresztnév, prenume, имя, отчество, patronymic,
    ім'я, όνομα, الاسم الأول, שם פרטי, 名
  family_name: >-
    last name, family name, surname, lname, last, name last, maiden name, birth name, nachname, familienname, geburtsname, nom de famille,
    nom de naissance, apellido, apellidos, sobrenome, apelido, cognome, achternaam, efternamn, etternavn, efternavn, sukunimi, nazwisko,
    příjmení, priezvisko, vezetéknév, prezime, soyad, soyadı, фамилия, прізвище, επώνυμο, اسم العائلة, שם משפחה, 姓
  full_name: >-
    full name, contact name, customer name, display name, person name, contact person, ansprechpartner, nom complet, nombre completo,
    nome completo, nominativo, ad soyad, imię i nazwisko, фио, 姓名, 氏名, 名前, 성명, 이름, họ tên, kontaktperson, interlocuteur, persona de
    contacto, contactpersoon, osoba kontaktowa
  initial: initial, initials, middle initial, mi, voorletters, initiale, inicial
  honorific: salutation, honorific, name prefix, courtesy, title of courtesy, anrede, civilité, tratamiento, aanhef, 敬称
  name_suffix: suffix, name suffix, sfx, generation, namenszusatz
  gender: >-
    gender, sex, male, female, geschlecht, sexe, sexo, género, sesso, geslacht, kön, kjønn, sukupuoli, płeć, pohlaví, cinsiyet, пол, стать, φύλο, الجنس,
    性别, 性別, 성별
  date: >-
    created at, updated at, modified at, last modified, last updated, last changed, last login, last seen, last activity, anniversary,
    date, dob, birthday, birthdate, date of birth, born, datum, geburtstag, geboren, naissance, fecha, nacimiento, nascimento, nascita,
    dato, päivä, syntymäaika, tarih, tarihi, дата, ημερομηνία, تاريخ, תאריך, 日期, 生日, 生年月日, 생년월일
  timestamp: >-
    timestamp, datetime, time, ts, epoch, unix time, created at, updated at, modified at, last modified, last updated, last changed, last login,
    last seen, last activity, zeitstempel, horodatage
  year: year, yr, yob, jahr, jahrgang, année, año, anno, ano, jaar, år, vuosi, rok, yıl, год, рік, 年
  month: month, monat, mois, mes, mese, maand, månad, kuukausi, miesiąc, месяц, 月
  street: >-
    street, street address, street name, address 1, address line 1, addr 1, road, po box, straße, str, rue, voie, calle, domicilio, rua,
    logradouro, via, straat, gata, gade, katu, ulica, ulice, utca, улица, вулиця, οδός, الشارع, רחוב
  house_number: >-
    house number, house no, street number, street no, building number, hausnummer, hausnr, hnr, huisnummer, civico, husnummer, nr domu, дом
  unit: >-
    unit, apt, apartment, suite, flat, room, floor, building, address 2, address line 2, addr 2, street 2, adresszusatz,
    complément, complemento, piso, toevoeging, квартира
  full_address: full address, complete address, formatted address, address formatted, address 1 formatted, address 2 formatted
  city: >-
    city, town, suburb, locality, village, municipality, neighborhood, neighbourhood, birth place, place of birth, stadt, ort, wohnort,
    geburtsort, ortsteil, gemeinde, ville, commune, localité, ciudad, localidad, municipio, población, cidade, bairro, città, comune, plaats,
    woonplaats, stad, postort, poststed, kaupunki, kunta, miasto, miejscowość, město, obec, város, oraș, şehir, город, місто, πόλη,
    المدينة, עיר, 城市, 市区町村, 도시
  county: county, district, borough, lga, kreis, landkreis, bezirk, département, departamento, comarca, powiat, okres, ilçe, район
  region: >-
    state, province, region, territory, prov, bundesland, kanton, canton, provincia, estado, uf, comunidad, regione, provincie, län, fylke,
    maakunta, województwo, kraj, megye, județ, область, регион, 省, 都道府県
  country: country, country code, cc, nation, nationality, citizenship, land, staat, pays, país, paese, nazione, maa, kraj, ülke, страна, країна, 国家, 国
  postcode: >-
    zip, zip code, postcode, postal, postal code, pin code, pincode, eircode, plz, postleitzahl, code postal, cod postal, cp, código postal, cep, cap, npa,
    postnummer, postnr, postinumero, kod pocztowy, psč, irányítószám, posta kodu, индекс, 邮编, 郵便番号, 우편번호
  place: city state, city state zip, birth place, place of birth
  coordinate: >-
    lat, latitude, lon, lng, long, longitude, coordinates, coordinate, coords, geo, geolocation, easting, northing, breitengrad, längengrad,
    latitud, longitud, coordonnées, широта, долгота
  phone: >-
    phone, phone number, phone no, telephone, tel, tele, tel no, mobile, mobile number, mobile no, cell, cellphone, fax, contact no, contact number,
    landline, whatsapp, telefon, telefonnummer, handy, mobil, telefax, rufnummer, portable, teléfono, móvil, celular, telefone, fone, cellulare,
    telefoon, mobiel, tlf, puhelin, телефон, τηλέφωνο, هاتف, טלפון, 电话, 手机, 電話, 전화
  email: email, email address, mail, courriel, correo, epost, sähköposti, почта, 邮箱, メール, 이메일
  url: url, website, web, homepage, link, www, domain, internet, webseite, site web, sitio, сайт, 网址
  username: username, user name, login, handle, screen name, twitter, instagram, facebook, youtube, skype, github, benutzername, usuario, логин
  organization: >-
    company, organization, organisation, org, employer, business, firm, institution, agency, account name, site name, school, hospital,
    committee, charity, association, foundation, legal name, trading name, entity name, facility, vendor, supplier, operator, club, restaurant, firma, unternehmen, einrichtung, société, entreprise, raison sociale,
    établissement, empresa, razón social, azienda, ragione sociale, bedrijf, företag, yritys, şirket, компания, организация, 公司, 会社, 회사
  occupation: >-
    occupation, job, job title, profession, position, designation, beruf, fonction, métier, profesión, ocupación, cargo, puesto, profissão,
    professione, beroep, functie, yrke, ammatti, zawód, stanowisko, meslek, должность, профессия, 职业, 職業, 직업
  national_id: >-
    ssn, social security, social security number, soc sec, soc sec id, soc sec no, national id, national insurance, nino, nhs number, tax id,
    npi, passport, passport number, aadhaar, steuer id, sozialversicherungsnummer, nir, dni, nif, curp, rut, cédula, cpf, codice fiscale, bsn,
    personnummer, cpr, henkilötunnus, pesel, rodné číslo, cnp, снилс, 身份证
  credit_card: credit card, card number, card no, cc number, ccn, kreditkarte, tarjeta
  iban: iban, bank account
  ip_address: ip, ip address, ipv
  identifier: >-
    id, uuid, guid, key, identifier, ref, reference, acct, account number, account no, customer number, customer no, member number, slug,
    sku, barcode, last 4, last four, order number, order no, invoice number, invoice no, registration number, company number, charity number,
    vat number, vat id, ein, duns, kundennummer, kundennr, kd nr, identifiant, klantnummer
  number: >-
    age, amount, total, count, quantity, qty, balance, price, revenue, salary, score, weight, height, population, number of, no of, num of, day, alter,
    orders, visits, views, clicks, votes, employees, capacity, enrollment, enrolment, rating, points, rate, percent, pct, avg, average, sum, fee,
    cost, discount, spend, spent, income, turnover, duration, distance, betrag, umsatz, anzahl, montant, edad, importe, cantidad, idade, leeftijd, возраст, сумма
  boolean: is, has, flag, opt in, opt out, do not, accepts, exempt, enabled
  category: >-
    type, category, status, kind, tier, segment, sector, industry, department, method, channel, currency, species, party, language, religion, marital, typ, art,
    time zone, tz, locale, stage, priority, reason, campaign, campaign name, event name, plan name, list name, brand, legal form, ownership,
    classification, sic, naics, nace, kategorie, catégorie, statut, tipo, categoría, partido, soort, partij, тип, статус, категория
  text: >-
    notes, note, comment, comments, description, remarks, summary, authors, tags, product name, item name, song, song title, track name, album, book title, film, movie,
    lied, songtitel, buchtitel, chanson, canción, canzone, brano, película, песня, 曲名, 書名, bemerkung, beschreibung, commentaire, observaciones

# Words that say less, because they head columns of several classes.
hints:
  - words: name, nom, nombre, nome, naam, namn, navn, nimi, nazwa, jméno, név, nume, adı, название, наименование, الاسم, שם, 名称
    classes: [full_name, organization, family_name, given_name]
  - words: contact, customer, client, member, patient, guest, attendee, person, owner, donor, student, employee, kunde, cliente, bill to
    classes: [full_name, organization]
  - words: address, addr, adr, adresse, anschrift, dirección, endereço, morada, indirizzo, adres, adress, osoite, adresa, адрес, العنوان, 地址, 住所, 주소
    classes: [street, full_address]
  - words: address 2, address line 2, addr 2, street 2, address 3, address line 3
    classes: [unit, street]
  - words: title, titel, titre, título, prefix, role
    classes: [honorific, occupation, text]
  - words: code, no, nr, nbr, num, number, nummer, número, código, cod, kod, номер, код
    classes: [identifier, house_number]
  - words: location, place, lieu, lugar
    classes: [place, city, full_address, coordinate]
  - words: created, modified, updated, joined, since, data
    classes: [date, timestamp]
  - words: class, group, level, source, plan, size, colour, color
    classes: [category]
  - words: x, y
    classes: [coordinate]
  - words: account
    classes: [organization, identifier]

# Words that say what a column is for.
# What a header says about how a column's values are merged.
merging:
  # Lists, which are united. Singulars are left out: an asset tag or a category is one value.
  tags: >-
    tags, labels, groups, group membership, categories, interests, lists, segments, keywords, skills, hobbies, schlagworte, schlagwörter,
    stichworte, kategorien, gruppen, interessen, étiquettes, mots clés, groupes, etiquetas, categorías, grupos, intereses, interesses, etichette,
    categorie, gruppi, interessi, groepen, categorieën, taggar, tagi, теги, метки, группы, 标签, タグ, 태그
  # Notes only as the whole header: a `Status description` is none. Other words for notes are under `purposes`.
  notes: description, background, beschreibung, descripción, descrição, descrizione, omschrijving, beskrivning, opis, описание
  # The column says something about notes or tags, and holds none.
  about: id, count, number of, no of, num, by, date, anzahl
  # The column says which kind the value beside it is: home, work...
  label: label, type, kind, typ, art, tipo, soort
  earliest: first, earliest, erste, erster, erstkontakt, premier, première, primer, primera, primeiro, primeira, primo, prima, eerste
  latest: last, latest, recent, letzte, letzter, letztes, zuletzt, dernier, dernière, último, última, laatste, senaste, последний, последняя, последнего
  # How the contact came about, which goes with the date of creation.
  origin: >-
    source, origin, original, acquisition, created by, added by, entered by, referred by, referrer, referral, how did you hear, utm, signup form,
    quelle, herkunft, erstellt von, origine, provenance, créé par, origen, fuente, creado por, origem, fonte, bron, källa, źródło, источник, 来源
  money: >-
    amount, balance, spent, spend, revenue, price, cost, paid, due, owed, donated, donation, donations, giving, pledged, sales, salary, fee, fees,
    credit limit, ltv, lifetime value, mrr, budget, betrag, saldo, umsatz, preis, spende, montant, solde, prix, importe, monto, precio, valor,
    importo, prezzo, bedrag, belopp, kwota, сумма, баланс, 金额, 金額, 금액
  total: total, totals, sum, summe, gesamt, totale, totaal, итого, 合計, 合计
  count: count, number of, no of, num, quantity, qty, orders, visits, items, units, tickets, points, hours, opens, clicks, anzahl, menge, nombre de, cantidad
  currency: currency, ccy, währung, waehrung, devise, monnaie, moneda, divisa, moeda, valuta, waluta, валюта, 币种, 通貨, 통화

purposes:
  birth: >-
    birth, born, dob, yob, bday, birthday, birthdate, geburt, geburts, geboren, geb, jahrgang, naissance, né, née, nacimiento, nac, nascimento,
    nasc, nascita, geboorte, född, födelse, fødsel, fødsels, syntymä, urodzenia, narození, születési, doğum, рождения, народження, γέννησης,
    الميلاد, לידה, 生日, 出生, 生年月日, 생년월일
  modified: >-
    modified, updated, update, changed, edited, revised, lastmod, as of, verified, geändert, änderung, änderungs, aktualisiert, stand, modifié,
    modification, mise à jour, maj, modificado, modificación, actualizado, actualización, atualizado, atualização, modifica, aggiornamento,
    gewijzigd, bijgewerkt, ändrad, uppdaterad, aktualizacji, изменения, обновления, 更新, mis à jour, mise a jour le, modificato,
    aggiornato, alterado, alteração, wijziging, mutatie, ændret, opdateret, endret, oppdatert, muokattu, päivitetty, modyfikacji, modyfikacja,
    zmodyfikowano, aktualizacja, změněno, změny, aktualizace, módosítva, módosítás, actualizat, modificat, güncelleme, güncellenme, изменен,
    изменено, обновлен, обновлено, оновлено, оновлення, ενημέρωσης, 修改, 変更, 수정일, 변경일
  created: >-
    created, creation, create, added, joined, join, registered, registration, signup, signed up, since, entered, enrolled, opt in, subscribed,
    submitted, timestamp, erstellt, angelegt, erfasst, eintritt, eintritts, seit, créé, inscription, creado, alta, registro, criado, cadastro,
    creazione, aangemaakt, skapad, utworzenia, создания, регистрации, 创建, 作成, 登録, inscrit, adhésion, registrado, creación,
    inscripción, criação, creato, iscrizione, iscritto, registrazione, registriert, registratie, ingeschreven, registrerad, oprettet, opprettet,
    luotu, rejestracji, rejestracja, utworzono, vytvořeno, registrace, létrehozva, regisztráció, înregistrării, kayıt tarihi, создан, создано,
    реєстрації, створено, εγγραφής, 注册, 註冊, 入会, 가입일, 등록일, 생성일
  # Dates of these events may be spread as widely as births, and are not births.
  event: >-
    death, died, deceased, hire, hired, start, end, last, first, order, purchase, invoice, payment, visit, expiry, expires, due, founded,
    opened, closed, issued, married, anniversary, gestorben, décès, fallecimiento, falecimento
  # The column is about somebody else.
  others: >-
    created by, modified by, updated by, entered by, added by, assigned to, assignee, referred by, referrer, reports to, sales rep, salesperson,
    account owner, contact owner, lead owner, record owner, account manager, emergency, next of kin, spouse, sachbearbeiter, betreuer,
    erstellt von, créé par, creado por, vendedor
  # Somebody close to the row's person, whose name, email, phone and number are context.
  relative: >-
    parent, parents, guardian, mother, father, mum, mom, dad, carer, caregiver, husband, wife, sponsor, guarantor, employer, supervisor,
    line manager, assistant, landlord, head of household, policyholder, policy holder, witness, referee, eltern, elternteil, mutter, vater,
    erziehungsberechtigte, erziehungsberechtigter, arbeitgeber, mère, père, tuteur, représentant légal, responsable légal, employeur, madre,
    padre, padres, tutor, apoderado, empleador, mãe, pai, responsável, empregador, genitore, ouder, verzorger, werkgever, förälder,
    vårdnadshavare, rodzica, opiekuna, родителя, матери, отца, работодателя, 保護者, 家长, 보호자
  # The same, if the table has a column for this person's name beside the row's own.
  buyer: >-
    buyer, purchaser, payer, payor, booker, booked by, ordered by, orderer, registered by, billing contact, invoice contact, bill to,
    cardholder, card holder, account holder, partner, president, treasurer, käufer, besteller, zahler, kontoinhaber, acheteur, payeur,
    comprador, pagador, acquirente, koper, покупатель, плательщик, 購入者
  # Somebody else if a few people fill the column: a pet's owner is the customer, a contact's owner is not.
  staff: owner, manager, agent, rep, advisor, adviser, doctor, physician, teacher, supervisor, berater, responsable, commercial
  # The column names what the row is about.
  name: name, nm, title, titel, titre, título, nom, nombre, nome, naam, navn, namn, nazwa, bezeichnung, product, item, company, firma, название, наименование, 名称
  # The number under which a firm is registered or taxed. Many are written like a phone number.
  firm_number: >-
    vat number, vat no, vat id, vat reg, tax number, abn, gstin, ust id, ust idnr, ustid, umsatzsteuer id, steuernummer, uid nummer, siret,
    siren, numéro tva, n tva, tva intracommunautaire, tva intra, cif, nif, nipc, contribuinte, cnpj, cuit, ruc, partita iva, p iva, kvk, btw
    nummer, btw nr, btw id, ondernemingsnummer, nip, regon, krs, ičo, dič, adószám, organisationsnummer, organisasjonsnummer, org nr, cvr, y
    tunnus, инн, огрн, єдрпоу
  # People who speak for an organisation in a list of organisations.
  officer: >-
    president, treasurer, secretary, chair, chairman, director, ceo, chief, principal, head, headteacher, officer, proprietor, licensee,
    registered agent, administrator, contact person, primary contact, ansprechpartner, geschäftsführer, inhaber, vorsitzender, gérant,
    président, responsable, representante, titolare, руководитель, директор, 代表者, kontaktperson, ansprechpartnerin, interlocuteur, personne
    de contact, persona de contacto, pessoa de contato, pessoa de contacto, referente, persona di contatto, contactpersoon, osoba
    kontaktowa, osoba do kontaktu, kontaktní osoba, yhteyshenkilö, контактное лицо
  employer: employer, works at, workplace, arbeitgeber, employeur, empleador, empregador, datore di lavoro, werkgever, работодатель, 勤務先
  notes: >-
    note, notes, comment, comments, remark, remarks, memo, message, feedback, tags, bemerkung, bemerkungen, notiz, notizen, kommentar,
    anmerkung, anmerkungen, hinweis, hinweise, vermerk, commentaires, remarques, observations, annotazioni, osservazioni, commenti, anotaciones,
    anotações, comentários, notitie, notities, aantekeningen, anteckningar, noter, notater, merknad, bemærkninger, lisätiedot, notatki, poznámka,
    commentaire, remarque, observaciones, comentarios, notas, observações, opmerking, opmerkingen, uwagi, примечание, комментарий, 备注, 備考
  # Yes means that the person must be left alone.
  refusal: >-
    dnc, dnd, opt out, opted out, unsubscribe, unsubscribed, unsub, suppress, suppressed, no email, no mail, no contact, no call, no calls,
    no marketing, no newsletter, blacklist, blacklisted, werbesperre, werbeverbot, keine werbung, kein newsletter, abgemeldet, widerspruch,
    désabonné, désinscrit, no contactar, não contactar, afgemeld, отписан, отказ, 配信停止, no advertising, no ads, no promotions, no sms,
    abmeldung, no molestar, no llamar, no contacto, não perturbe, não ligar, non chiamare, non disturbare, nicht kontaktieren,
    nicht anrufen, nicht anschreiben, kontaktsperre, mailsperre, werbewiderspruch, niet bellen, bel me niet, nie dzwonić, nie kontaktować,
    robinson, bloctel, stop pub, stop sms, suppression list, never contact, no solicit, no solicitation, no post, no text, no texts,
    opting out, désinscription, désabonnement, pas de publicité, pas de newsletter, refus de, no acepta, no autoriza, no desea, no enviar,
    no publicidad, sin publicidad, rechaza publicidad, não aceita, não autoriza, não enviar, sem publicidade, descadastrado, non contattare,
    disiscritto, no pubblicità, niet benaderen, geen reclame, geen mailing, geen nieuwsbrief, uitgeschreven, avregistrerad, ingen reklam,
    ingen reklame, afmeldt, avmeldt, markkinointikielto, brak zgody, sprzeciw, rezygnacja, wypisany, nesouhlas, odhlašen, leiratkozott,
    dezabonat, отписка, не звонить, не беспокоить, без рассылки, відписка, відмова, 配信拒否, 受信拒否, 配信不可, 配信不要, 退订, 退訂, 拒收, 不同意, 수신거부, optouts,
    unsubscribes, unsubscription, no emails, no mailing, no mailings, keine anrufe, keine email, keine post, kein kontakt, abbestellt,
    sperrvermerk, no llamadas, no correo, não contatar, niet mailen, niet contacteren, geen contact, geen post, afmelding, uitschrijving,
    disiscrizione, descadastro, baja newsletter, baja email, baja publicidad, baja comunicaciones, spam complaint, marked as spam,
    datenschutzsperre, privacy request, privacy flag, nicht per, stop email, stop emails, stop mail, stop calls, postsperre, briefsperre, telefonsperre, anrufsperre, abmeldedatum, registro
    opposizioni, registro delle opposizioni, nie wysyłać, nezasílat, ne pas démarcher, werbestopp, reklamspärr, reklamebeskyttet,
    postblokkade, mailblokkade
  # The same, if a channel or a word for contact follows. `Do not list` forbids something else.
  prohibition: >-
    do not, dont, don t, ne pas
  # Yes means that the person agreed.
  permission: >-
    consent, consented, mailable, emailable, email status, email preference, contact preference, einwilligungen, permission, gdpr,
    contactable, email ok, einwilligung, zustimmung, dsgvo, consentement, rgpd, consentimiento, consentimento, consenso, toestemming,
    samtycke, zgoda, согласие, einverständnis, comunicaciones, comunicações, samtykke, suostumus, markkinointilupa, zgody, souhlas, súhlas,
    hozzájárulás, consimțământ, iletişim izni, згода, συγκατάθεση, موافقة, הסכמה, 配信許可, 配信希望, 受信許可, 同意, 수신동의, einverstanden, sutikimas,
    nõusolek, piekrišana, privola, soglasje, съгласие, persetujuan, đồng ý, rodo, lopd, lgpd, werbeerlaubnis
  # A box to tick. Left unticked, it is no refusal.
  subscription: >-
    opt in, opted in, subscribe, subscribed, subscriber, abonné, suscrito, подписка, 订阅, 訂閱, accepts email, accepts sms, email subscription,
    sms subscription
  # The same, but these also head columns that ask nothing, such as `Marketing region`.
  mailing: >-
    newsletter, newsletters, marketing, mailing list, mailings, werbung, boletín, nieuwsbrief, nyhetsbrev, рассылка, advertising,
    promotions, publicité, infolettre, publicidad, promociones, publicidade, pubblicità, reclame, reklam, reklame, nyhedsbrev, uutiskirje,
    hírlevél, bülten, рассылку, рассылки, розсилка, メルマガ, uudiskiri, naujienlaiškis, lettre d information, lettre d informations, lettres d
    information, infobrief, rundbrief, rundmail, comunicazioni commerciali, informacje handlowe, obchodní sdělení
  deceased: >-
    deceased, death, died, passed away, verstorben, gestorben, sterbedatum, todesdatum, todestag, sterbetag, décédé, décédée, décès,
    fallecido, fallecida, fallecimiento, defunción, difunto, falecido, falecida, falecimento, óbito, deceduto, deceduta, decesso, defunto,
    overleden, overlijden, overlijdensdatum, avliden, dödsdatum, afdød, dødsdato, kuollut, kuolinpäivä, zmarły, zmarła, zgon, zgonu,
    śmierci, zemřel, úmrtí, elhunyt, decedat, vefat, умер, умерла, смерти, помер, 死亡, 逝去, 已故, 사망, is dead, dcd
  gone: >-
    gone away, goneaways, moved away, returned mail, mail returned, return to sender, left company, left the company, no longer at,
    lost contact, verzogen, postrückläufer, npai, pnd, parti sans laisser, correo devuelto, ilocalizable, irreperibile, mudou se,
    vertrokken, post retour, okänd adress, 転居先不明, 宛先不明
  bounced: >-
    bounce, bounced, bounces, hardbounce, undeliverable, invalid email, email invalid, bad email, clean time, cleaned at, unzustellbar,
    email ungültig, rebond, email invalide, rebote, rebotado, rimbalzo, rimbalzata, onbestelbaar, studsad, недоставлено, バウンス, 退信, 반송

# Further words in the header of a flag.
flag_words:
  # With a channel or a word for contact these ask for permission, and a no is a refusal.
  invitation: >-
    may we, can we, could we, may i, can i, ok to, okay to, happy to, happy for, would you like, do you want, do you wish, do you agree,
    do you consent, i agree, i would like, keep me, send me, can, may, allow, allowed, ok, dürfen wir, darf, möchten sie, möchtest du,
    wollen sie, erlaubt, erwünscht, pouvons nous, peut on, souhaitez vous, acceptez vous, voulez vous, autorisez vous, podemos, desea,
    deseas, quiere, quieres, deseja, quer, possiamo, vuoi, desidera, mogen we, mogen wij, wilt u, wil je, får vi, vill du, må vi, vil du,
    saako, czy możemy, czy chcesz, můžeme, можно, хотите
  contact: >-
    contact, contacted, contacting, contactable, touch, hear from, informed, updates, solicit, disturb, market, communicate, communication,
    communications, approach, kontakt, kontaktieren, informieren, contacter, recontacter, solliciter, démarcher, déranger, contactar,
    contactarle, contactarte, contatar, contato, contattare, contattarti, contacteren, benaderen, kontakta, kontakte, kontaktować,
    kontaktovat, связаться
  # With a channel or a mailing these head a box to tick: `Accepte SMS`. Negated, they head a refusal.
  taking: >-
    accept, accepts, receive, receives, wants, wishes, send, akzeptiert, erhält, erhalten, wünscht, möchte, senden, accepte,
    accepter, accord, autorise, autorisation, reçoit, recevoir, souhaite, envoyer, acepta, autoriza, autorización, recibe, recibir, enviar,
    aceita, autorização, recebe, receber, accetta, autorizza, autorizzazione, riceve, ricevere, inviare, accepteert, akkoord, ontvangt,
    ontvangen, wil, mag, sturen, akceptuje, otrzymuje, chce, wysyłać, zasílat, vill, accepterar, ønsker, modtager
  # With a channel or a mailing these head a refusal: `Exclude from mailings`.
  barring: >-
    exclude, excluded, block, blocked, stop, refuse, refuses, refused, gesperrt, sperre, sperren, stopp, ausschließen, ausgeschlossen,
    exclu, exclue, exclure, exclusion, refus, opposition, bloqué, excluir, excluido, exclusión, oposición, bloqueado, bloquear, rechaza,
    recusa, escludi, escluso, opposizione, blocco, rifiuta, blokkade, blokkeren, geblokkeerd, uitsluiten, uitgesloten, blokada, wyklucz,
    spärr, spärrad, reservert, reservasjon, nej tak, nej tack, nei takk
  # So do these as the first word: `Kein Katalog`. `Not` is left out: `Not emailed` tells what happened.
  lacking: >-
    no, kein, keine, keinen, pas, sans, aucun, sin, sem, senza, niente, nessuna, geen, bez, ej, inga, ingen
  # A mailing only as the whole header or beside one of the last three, because of `Mailing city`.
  mailshot: >-
    mailing, emailing, offers, special offers, angebote, werbe, infopost, serienbrief, offres, offres commerciales, publipostage,
    prospection, démarchage, pub, ofertas, envíos, mala direta, offerte, invio, aanbiedingen, oferty, utskick, reklamer, novinky
  # The box of a form's data protection clause. `AVG` is also an average, so only answers show that such a column is one.
  privacy: >-
    privacy, privacy policy, privacy notice, privacy statement, data protection, datenschutz, datenschutzerklärung, datenschutzhinweis,
    protection des données, confidentialité, politique de confidentialité, cnil, privacidad, política de privacidad, protección de datos,
    privacidade, política de privacidade, proteção de dados, informativa privacy, trattamento dati, avg, privacyverklaring, dataskydd,
    integritetspolicy, personvern, persondata, tietosuoja, ochrona danych, kvkk, dsg
  # As the last word: `Unsubscribed at`.
  date: >-
    at, on, am, le, el, em, op, since, when
  reason: >-
    reason, reasons, why, grund, abmeldegrund, motif, raison, motivo, razón, reden, orsak, årsag, syy, powód, důvod, причина, 理由, 原因, 사유
  # Whatever such a column holds, it does not say whether the person may be contacted.
  unrelated: >-
    campaign, title, name, source, payment, cheque, billing, plan, invoice, contract, tribute, memory, kampagne, quelle, zahlung, vertrag,
    campagne, paiement, campaña, origen, fuente, pago, origem, fonte, bron, rechnung, rechnungen, facture, factures, factura, fatura,
    fattura, factuur, faktura, invoices, receipt, receipts, statement, statements
  # The header asks nothing, though a cell may still say `Do not contact`.
  detail: >-
    id, ip, method, url, link, token, version, language, frequency, count, rate, score, number of, total, spend, budget, cost, place, cause,
    age, soft, sent, opened, clicked

# Words in the name of a file that lists only people with one flag. `cleaned` is left out: tidied files are called so too.
list_names:
  refusal: >-
    unsubscribed, unsubscribe, unsubscribes, unsubscribers, unsub, unsubs, opt out, opt outs, opted out, do not contact, do not email,
    do not mail, do not call, do not phone, do not text, do not solicit, dnc, suppression, suppressions, suppressed, blacklist, blocklist,
    spam complaints, abmeldungen, abgemeldet, abgemeldete, abmelder, abmeldeliste, sperrliste, werbesperre, werbewiderspruch, robinsonliste,
    désabonnés, désabonnements, désinscrits, désinscriptions, ne pas contacter, bloctel, desuscritos, bajas newsletter, bajas email,
    no contactar, no llamar, lista robinson, descadastrados, disiscritti, afmeldingen, afgemeld, uitgeschreven, uitschrijvingen,
    bel me niet, avregistrerade, afmeldte, avmeldte, wypisani, odhlašení, отписки, отписавшиеся, 配信停止, 退订, 수신거부
  deceased: >-
    deceased, deaths, verstorben, verstorbene, sterbefälle, todesfälle, décédés, décès, fallecidos, defunciones, falecidos, óbitos,
    deceduti, overleden, overledenen, avlidna, afdøde, zmarli, zemřelí, умершие, 死亡, 사망
  gone: >-
    gone away, gone aways, returned mail, verzogen, verzogene, postrückläufer, npai
  bounced: >-
    bounce, bounces, bounced, hardbounces, undeliverable, invalid emails, unzustellbar, unzustellbare, rebonds, rebotes, rebotados,
    rimbalzi, onbestelbaar
  # With one of these the file holds others too: `donors_without_deceased`.
  mixed: >-
    with, without, no, not, non, incl, including, excl, excluding, except, minus, less, removed, filtered, checked, screened, after, before,
    pre, flag, flags, flagged, status, subscribed, soft, cheques, checks, payments, mit, ohne, inkl, exkl, nicht, bereinigt, avec, sans,
    hors, con, sin, sem, senza, met, zonder, med, utan, uden, uten, bez, без

# What the cells of a flag say.
answers:
  "yes": >-
    y, yes, true, t, 1, 1.0, x, on, checked, ja, j, wahr, oui, o, vrai, si, s, sim, tak, ano, igen, evet, kyllä, да, так, 是, はい, verdadero,
    verdadeiro, vero, waar, sant, prawda, áno, da, истина, ναι, نعم, כן, 可, 有, あり, 希望する, 예, 네, jah, taip, jā, já, ya, có, ใช่, بله, ticked
  "no": >-
    n, no, false, f, 0, 0.0, off, unchecked, nein, nee, nej, nei, falsch, non, faux, não, nie, ne, nem, hayır, ei, нет, ні, 否, いいえ, falso,
    onwaar, falskt, fałsz, nu, ложь, όχι, لا, לא, 不, 不可, 無, なし, 希望しない, 아니오, 아니요, tidak, không, ไม่, خیر, unticked, ko
  # A no under a header that asks. Under `Status` they are about an account.
  inactive: >-
    inactive, disabled, inaktiv, inactif, inactivo, cancelled, canceled, cancelado
  # These agree to whatever the header asks, as a yes does.
  accepted: >-
    given, granted, accepted, accept, agreed, agree, approved, confirmed, obtained, active, enabled, erteilt, zugestimmt, akzeptiert,
    bestätigt, eingewilligt, einverstanden, erwünscht, aktiv, accepté, accordé, donné, actif, aceptado, acepta, otorgado, concedido, activo,
    aceito, aceite, accettato, concesso, prestato, gegeven, akkoord, verleend, godkänd, godkjent, godkendt, udzielona, wyrażona, udělen,
    дано, получено, согласен, согласна, 同意, 同意する, 已同意, 동의, acepto, stimme zu, ich stimme zu
  # These allow contact under any header: some CRMs write Allow and Do Not Allow under `Do Not Email`.
  allowed: >-
    allow, allowed, permitted, ok, send, zulassen, erlaubt, autoriser, autorisé, permitir, permitido, autorizado, consenti, toestaan, 許可,
    valid, deliverable, verified, daily, weekly, monthly, alive, living
  # These say nothing, so a later yes may replace them.
  undecided: >-
    pending, unconfirmed, not confirmed, not asked, not set, not specified, not known, no answer, no response, no reply, no data,
    no preference, undecided, invited, offen, ausstehend, keine angabe, en attente, non renseigné, pendiente, pendente, in attesa,
    in afwachting, 未確認, 未回答, transactional, unverified, catch all, accept all, guessed, unavailable, soft, soft bounce
  # Beside a word of agreement these make a refusal: not given, nicht erteilt.
  negation: >-
    not, no, non, never, without, nicht, kein, keine, ohne, pas, sans, sin, não, sem, senza, niet, geen, inte, ej, ikke, ingen, nie, brak,
    bez, не, без
  # The next six mean the same under any header.
  agreed: >-
    subscribed, opted in, opt in, consented, angemeldet, abonniert, abonné, suscrito, aangemeld
  unticked: >-
    not subscribed, never subscribed, non subscribed, not opted in
  refused: >-
    unsubscribed, opted out, opt out, do not contact, do not email, do not call, do not mail, unsub, unsubscribe, unsubbed, abgemeldet,
    ausgetragen, dado de baja, desuscrito, avregistrerad, afmeldt, avmeldt, odhlašen, désabonné, désinscrit, afgemeld, uitgeschreven,
    descadastrado, disiscritto, wypisany, отписан, 配信停止, 退订, 수신거부, dnc, complained, blacklisted, do not solicit, do not phone, do not text,
    nicht kontaktieren, werbesperre, abbestellt, ne pas contacter, désabonnée, désinscrite, no contactar, não contactar, non contattare,
    niet benaderen, spam complaint, marked as spam, dada de baja, desuscrita, descadastrada, disiscritta, wypisana, odhlašena, отписана
  deceased: >-
    deceased, died, passed away, verstorben, gestorben, décédé, décédée, fallecido, fallecida, falecido, falecida, deceduto, deceduta,
    overleden, avliden, afdød, kuollut, zmarły, zmarła, zemřel, zemřela, elhunyt, decedat, vefat, умер, умерла, 死亡, 逝去, 已故, 사망
  gone: >-
    gone away, moved away, returned mail, mail returned, return to sender, left company, unbekannt verzogen, npai, ilocalizable,
    irreperibile, 転居先不明
  bounced: bounced, hard bounce, hard bounced, email bounced
  # Under a status that is known to be a flag, these stop email.
  delisted: >-
    suppressed, spam, complaint, blocked, removed, gesperrt, entfernt, bloqué, supprimé, baja, bloqueado, eliminado, removido, cancellato,
    cancellata, bloccato, rimosso, geblokkeerd, verwijderd
  # The last two count only in a column that is known to be a flag.
  declined: >-
    withdrawn, revoked, widerrufen, denied, declined, refused, rejected, abgelehnt, refusé, baja, rechazado, recusado, revocato, geweigerd,
    wycofana, отказ, 拒否, 不同意, 미동의, withdrew, withdraw, withheld, decline, deny, refuse, disagree, disallow, disallowed, objected, objection,
    not given, not interested, no thanks, dnd, dne, stop, stopped, blocked, suppressed, complaint, spam, removed, widerruf, widersprochen,
    verweigert, entzogen, zurückgezogen, gesperrt, nicht erteilt, unerwünscht, refus, retiré, révoqué, revocado, retirado, denegado,
    revogado, negado, negato, rifiutato, ritirato, ingetrokken, återkallat, nekad, trukket, peruttu, kielletty, cofnięta, odmowa, odvolán,
    visszavonva, retras, reddedildi, отозвано, відкликано, 撤回, 拒绝, 拒絕, 거부, 철회, stimme nicht zu
  undeliverable: >-
    bounce, hard, cleaned, undeliverable, invalid, unzustellbar, ungültig, bereinigt, rebond, nettoyé,
    rebotado, rebote, rimbalzata, onbestelbaar

# A column that so far holds one word of a pair gets the other when a flag is restated in it.
opposites: >-
  yes/no, y/n, true/false, t/f, 1/0, 1.0/0.0, on/off, checked/unchecked, ja/nein, j/n, ja/nee, ja/nej, ja/nei, wahr/falsch, waar/onwaar,
  oui/non, o/n, vrai/faux, sí/no, si/no, sì/no, s/n, verdadero/falso, vero/falso, sim/não, verdadeiro/falso, tak/nie, prawda/fałsz, ano/ne,
  igen/nem, evet/hayır, kyllä/ei, да/нет, так/ні, истина/ложь, ναι/όχι, 是/否, はい/いいえ, 可/不可, 有/無, あり/なし, 예/아니오, allow/do not allow,
  subscribed/unsubscribed, opted in/opted out, opt in/opt out, given/withdrawn, granted/denied, accepted/declined, angemeldet/abgemeldet,
  abonniert/abgemeldet, erteilt/widerrufen, abonné/désabonné, suscrito/desuscrito, aangemeld/afgemeld

# What a flag is about. One that names no channel is about all.
topics:
  email: >-
    email, emails, e mail, emailable, mail, newsletter, courriel, infolettre, correo, boletín, nieuwsbrief, nyhetsbrev, nyhedsbrev,
    uutiskirje, hírlevél, bülten, рассылка, рассылку, рассылки, メール, メルマガ, 邮件, 이메일, emailed, emailing, mailen, mails, mailsperre, epost,
    sähköposti, correo electrónico, newsletters, uudiskiri, naujienlaiškis, lettre d information, lettre d informations, lettres d
    information, rundmail, gemaild, e post
  # `mail` alone may be either.
  post: >-
    post, postal, mail, direct mail, letter, letters, catalog, catalogue, katalog, brief, courrier, 郵送, do not mail, write, paper,
    anschreiben, briefpost, correo postal, cartas, postal mail, postsperre
  phone: >-
    phone, telephone, tel, call, calls, telemarketing, telefon, anruf, anrufen, appel, appeler, bloctel, teléfono, llamar, llamadas, ligar,
    chiamare, bellen, bel, dzwonić, звонить, 電話, 电话, 전화, called, ring, anrufe, téléphone, llamarle, llamarte, llamada, telefone, telefoon,
    chiamarti, ringa
  sms: >-
    sms, text, texts, whatsapp, смс, 短信, 문자
  # About email, unless a channel is named.
  subscription: >-
    opt in, opted in, subscribe, subscribed, subscriber, subscription, unsubscribe, unsubscribed, unsub, unsubs, unsubbed, unsubscription,
    mailing list, spam, complained, abgemeldet, abmeldung, abmelder, abmeldeliste, abbestellt, ausgetragen, abonné, désabonné, désinscrit,
    désinscription, suscrito, desuscrito, desuscrita, dado de baja, dada de baja, désabonnée, désinscrite, disiscritta, wypisana, odhlašena, отписана,
    descadastrada, descadastrado, descadastro, disiscritto, disiscritti, disiscrizione, afgemeld,
    afmelding, uitgeschreven, uitschrijving, avregistrerad, afmeldt, avmeldt, wypisany, wypisani, odhlašen, leiratkozott, dezabonat,
    отписан, отписка, отписки, отписавшиеся, подписка, 配信, 退订, 退訂, 订阅, 訂閱, abmeldedatum
  # Consent to something other than being contacted.
  no contact: >-
    terms, tos, agb, cgu, cgv, cookie, cookies, photo, photos, foto, video, recording, profiling, tracking, track, analytics, research,
    survey, medical, treatment, parental, share, sharing, sell, third party, partner, partners, processing, publish, delete, merge, ship,
    resuscitate, trade, gift aid, volunteer, partenaires, terceros, terceiros, terzi, dritte, derden

# The parts of a date that is written in three columns.
date_parts:
  year: year, yr, yy, yyyy, y, yob, birthyear, byear, jahr, année, an, año, anno, ano, jaar, år, vuosi, rok, yıl, год, рік, 年
  month: month, mon, mo, mm, m, mob, birthmonth, bmonth, monat, mois, mes, mese, maand, månad, måned, kuukausi, miesiąc, ay, месяц, 月
  day: day, dd, d, birthday, bday, tag, geburtstag, jour, día, giorno, dag, päivä, dzień, gün, день, 日

# The word between two people on an envelope, by the header over their names.
conjunctions:
  and: first, last, given, family, surname, forename, full name
  und: vorname, nachname, familienname, rufname
  et: prénom, nom
  "y": nombre, nombres, apellido, apellidos
  e: nome, cognome, nominativo, sobrenome, apelido
  en: naam, voornaam, roepnaam, achternaam
  i: imię, nazwisko
  a: jméno, příjmení
  och: namn, förnamn, efternamn
  og: navn, fornavn, etternavn, efternavn
  ja: nimi, etunimi, sukunimi
  и: имя, фамилия, фио

# Where a table names both things and people, these show which of them its rows are about.
subjects:
  # What is bought, borrowed or attended, or else listed for its own sake.
  ware: >-
    product, item, article, song, track, album, book, film, movie, episode, course, workshop, recipe, painting, artwork, piece, poem,
    produkt, artikel, lied, buch, kurs, werk, produit, chanson, livre, œuvre, cours, producto, artículo, canción, libro, película, obra,
    curso, produto, música, livro, prodotto, articolo, canzone, brano, corso, boek, cursus, товар, песня, книга, 商品, 曲名, 書名
  # A work's, but some exports head a firm's name so.
  title: title, titel, titre, título, titolo, tytuł
  maker: >-
    artist, singer, performer, musician, band, composer, songwriter, author, writer, poet, painter, illustrator, photographer, creator,
    director, instructor, supplier, vendor, manufacturer, maker, brand, publisher, interpret, künstler, sänger, komponist, autor, verfasser,
    regisseur, hersteller, lieferant, verlag, artiste, interprète, chanteur, compositeur, auteur, réalisateur, fabricant, fournisseur, éditeur,
    artista, cantante, cantor, compositor, autore, regista, fabricante, proveedor, fornecedor, fornitore, artiest, wykonawca, исполнитель,
    автор, 歌手, 作者, 著者
  customer: >-
    customer, client, buyer, purchaser, borrower, patron, member, student, attendee, participant, guest, subscriber, donor, patient, kunde,
    käufer, mitglied, teilnehmer, acheteur, emprunteur, adhérent, cliente, comprador, socio, alumno, participante, klant, deelnemer, klient,
    клиент, покупатель, 顧客, 客户
