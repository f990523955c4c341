# The words by which a sentence refuses contact; daqs_cli/types/consent/notes.py has the grammar.
# Case and accents are ignored. A star stands for any ending. Each list goes from English through German, French, Spanish,
# Portuguese, Italian and Dutch to the Nordic, Slavic and other languages.

# Ways of reaching somebody. Those under `alone` refuse after a bare negation, as in `No calls`. The others need a wish or an
# order too, since `No email` may mean that there is none, and `Not contacted` tells what has happened.
ways:
  any:
    alone: >-
      contact, marketing, advertising, ads, adverts, promotions, offers, appeals, solicitation, solicitations, fundraising,
      communication, communications, correspondence, kontakt, kontaktieren, kontaktaufnahme, werbung, angebote, zusendungen, contacter,
      recontacter, solliciter, sollicitation, sollicitations, démarchage, démarcher, publicité, publicités, pub, prospection, offres,
      contactar, contactarl*, contattarl*, molestar, molestarl*, publicidad, promociones, ofertas, comunicaciones, contatar, publicidade, propaganda, comunicações, contattare,
      ricontattare, ricontattarl*, disturbare, disturbarl*,
      pubblicità, promozioni, comunicazioni, benaderen, reclame, aanbiedingen, kontakta, reklam, reklame, utskick,
      kontaktować, kontaktovat, reklamy, mainoksia, markkinointia, беспокоить, рекламы
    other: >-
      contact*, solicit*, disturb*, approach*, bother*, hear from, hearing from, touch, anything, hören, rien, nada, horen, høre, höra,
      kontakt*, werbe*, belästig*, informationen,
      recontact*, sollicit*, démarch*, dérang*, relanc*, molest*, comunica*, contat*, incomod*, ricontatt*, benader*, yhtey*, реклам*,
      связыва*, беспоко*
  email:
    alone: >-
      emails, e mails, newsletter*, mailen, courriels, infolettre*, emailing*, e mailing, boletín, boletines, correos electrónicos,
      nieuwsbrie*, nyhetsbrev*, nyhedsbrev*, uutiskirje*, hírlevel*, рассылк*, розсилк*, lettre d information, lettres d information
    other: >-
      email*, e mail*, gemail*, anmailen, courriel*, correo electrónico, mailer, mejl*, epost*, e post*, sähköposti*, maili, mailem, mailu
  post:
    alone: >-
      post, letters, direct mail, postal mail, catalogue*, catalog*, brochure*, magazine*, leaflets, flyers, briefe, briefpost,
      katalog*, postwerbung, postsendungen, courrier*, lettres, cartas, correo postal, catálogo*, folletos, lettere, posta cartacea, brieven,
      folders, brev
    other: >-
      postal*, posted, letter, paper, brief, postweg, lettre, papier, carta, papel, cartace*, listów, listown*, pocztą, kirjeitä, poštou
  # Either of the two.
  mail:
    alone: >-
      mail, mails, mailing*, mailshot*, anschreiben, écrire, envois, correos, correspondencia, envíos, escribir, correspondência, scrivere,
      aanschrijven, korespondencji, писать
    other: >-
      mailed, write, writing, written, schreiben, angeschrieben, écriv*, correo, escrib*, correio*, posta, scriv*, aangeschreven, писем,
      письма
  phone:
    alone: >-
      call, calls, telemarketing, anrufen, anrufe, telefonwerbung, appeler, appels, téléphoner, llamar, llamarl*, llamadas, ligar, ligações,
      chamadas, telefonar, chiamare, chiamarl*, chiamate, telefonate, telefonare, bellen, telefoontjes, ringa, ringe, samtal, dzwonić, volat, nevolat,
      puheluita, звонить, дзвонити
    other: >-
      called, calling, phone*, phoning, telephon*, ring, ringing, rung, tel, anruf*, angerufen, telefon*, appel*, rappel*, llam*, lig*,
      chiam*, gebeld, bel, telefo*, uppringd, dzwon*, soitt*, soita, звон*
  sms:
    alone: texts, text messages, sms, textos, smsen, смс
    other: text, texted, texting, texto, whatsapp

words:
  negation: >-
    not, no, never, nor, neither, doesnt, didnt, wont, mustnt, shouldnt, isnt, nicht, nichts, nie, kein*, nein, weder, ne, n, pas, non, aucun*,
    jamais, ni, nunca, ningún*, não, nem, nenhum*, niente, nessun*, niet, niets, geen, nooit, nee, inte, ej, inga, ingen, aldrig, ikke, nej, nei,
    bez, żadn*, ei, не, без
  # A negation that needs no wish.
  order: >-
    do not, dont, no more, no further, ne pas, ne plus, ne jamais, plus de, plus d, plus aucun*, no más, nada de, basta, älä, nechce,
    nepřeje si, nepřeje, nezasílat, neposílat, nekontaktovat
  wish: >-
    please, pls, plz, thanks, want*, wish*, ask, asks, asked, asking, request*, prefer*, like, rather, told, said, says, insist*, demand*,
    interested, happy, keen, být,
    consent*, permission, agree*, be, bitte, bittet, bat, gebeten, möchte*, will, wollen, wollte, wünsch*, wunsch, erwünscht,
    gewünscht, soll*, darf, interesse, werden, einwilligung, merci, svp, veuillez, prière, souhait*, veut, veulent, veux, désir*, accepte*,
    être, intéress*, favor, quier*, dese*, pid*, pedido, solicita, solicitó, solicitou, prefier*, autoriz*, acepta, ser, quer, querem, pediu, pede,
    aceita, favore, prega, vuol*, vogl*, desider*, chied*, chiest*, richiest*, essere, graag, aub, svp, wil, willen, wenst, gewenst,
    verzoek*, vraagt, gevraagd, worden, vill, vil, önskar, ønsker, tack, bedt, bli, blive, chce, prosi*, proszę, życzy, halua*, toivo*, хочет,
    хочу, проси*, желает
  # Before any way: `Stop writing`.
  stop: >-
    stop, cease, refuse, refuses, refusal, declines, objects to, objected to, to be removed, to be deleted, them stopped, it stopped,
    fed up with,
    widerspr*, untersag*, verbiete*, unerwünscht, arrêt*, cesser, refus, opposition, oppose, dej* de, rechaza, opone, par* de, recusa,
    smett*, rifiuta, oppone, stoppen, weigert, bezwaar, sluta, stoppa, stopp, sprzeciw, прекратить
  # The same, but these also refuse when they stand alone.
  opted_out: dnc, opt out, opts out, opted out, opting out
  # Only beside a list or a way that stands alone, since `Removed email` is about a cell.
  removal: >-
    remov*, delete*, off, exclud*, suppress*, cancel*, stopped, refused, declined, withdr*, streich*, gestrichen, austragen, ausgetragen,
    entfern*, lösch*, gelöscht, nehmen, genommen, abbestell*, abmeld*, abgemeldet, widerruf*, einstellen, gesperrt, retir*, supprim*, enlev*,
    radi*, rayer, désinscri*, baja, borra*, elimin*, quitar*, sacar*, exclu*, tirar, remoção, rimuov*, rimoss*, toglier*, verwijder*, halen, afmeld*,
    afgemeld, uitschrijv*, uitgeschreven, opzeg*, opgezegd, avregistr*, avmeld*, wypis*, usun*, rezygn*, zrezygn*, odhlá*, удали*, исключи*,
    отказ*
  list: >-
    liste de diffusion, list, lists, database, records, verteiler*, liste*, datenbank, kartei, fichier*, lista*, base de datos, elenco, lijst*, bestand,
    adressenbestand, listy, listan, списка, базы
  # These refuse wherever they stand: email, and every way.
  unsubscribed: >-
    unsub*, never email, désabonn*, desuscri*, descadastr*, disiscri*, leiratkoz*, dezabon*, отписа*, отписк*, відписа*, 配信停止, 配信不要, メール不要, 退订, 退訂, 수신거부,
    수신 거부
  barred: >-
    delet* * data, eras* * data, daten löschen, supprim* * données, borr* * datos, cancell* * dati, gegevens verwijderen,
    blacklisted, dnc per, dnc list, dnc request*, left alone, leave alone, leave her alone, leave him alone, leave me alone, leave them alone, right to be forgotten, erasure request,
    werbesperre, werbeverbot, werbewiderspruch, kontaktsperre, robinsonliste, in ruhe gelassen, in ruhe lassen, stop pub, lista robinson,
    withdr* consent, withdr* * consent, consent withdrawn, revok* consent, einwilligung widerrufen, retir* * consentement, consentement retiré,
    retir* * consentimiento, revog* * consentimento, revoc* * consenso, consenso revocato, toestemming ingetrokken, wycofa* zgod*,
    met rust, markkinointikielto, reklamspärr, 連絡不要, 連絡しないで, 連絡禁止, 連絡拒否, 不要联系, 请勿联系, 勿扰, 请勿打扰, 不要聯絡, 연락 금지, 연락하지
  # Beside the statuses of these names in headers.yaml.
  deceased: rip, is dead, est mort*, murió, falleció, faleceu, è mancat*, è mort*
  gone: >-
    post returned, returned to sender, post kam zurück, courrier revenu, courrier retourné, correo devuelto, posta tornata indietro,
    posta respinta, post retour
  only: only, nur, ausschließlich, uniquement, seulement, solo, solamente, apenas, somente, soltanto, alleen, uitsluitend, endast, kun, tylko, только
  and: and, or, und, oder, noch, et, ou, y, o, e, oppure, en, och, eller, og, i, lub, ani, и, или
  # What may stand between a negation and a way. Any other word parts them: `Do not forget to call`.
  connecting: >-
    to, a, an, the, any, all, our, your, my, his, their, this, these, that, us, we, me, him, her, them, he, she, they, it, by, via, from, of, for, in, on, with,
    over, through, more, further, longer, again, ever, anymore, future, kind, sort, is, are, has, have, had, was, been, being, does, would, must,
    should, sadly, now, last, since, receive, receiving, get, getting, send, sending, make, use, give, take, taken, cold, sales, promotional,
    add, put, include, keep, person, customer, client, donor, member, messages, mehr, weiter*, künftig, zukünftig, zu, per, über, von, vom, aus, dem, der, den, die, das, im, am, ist,
    uns, unser*, sie, ihn, ihm, ihr, er, mich, mir, alle*, jegliche*, erhalten, bekommen, senden, zusenden, schicken, zuschicken, zugeschickt, seit,
    kunde, kundin, plus, de, d, du, des, le, la, l, les, lui, leur, se, s, nos, notre, nous, on, qu, que, il, elle, est, par, tout*, tous, voie,
    depuis, recevoir, envoy*, envoi, cliente, más, por, el, los, las, lo, del, ha, sea, nuestr*, recibir, envi*, mandar, manden, volver, darse, dar,
    tipo, mais, da, do, os, as, pelo, foi, nosso*, nossa*, receber, più, di, dalla, dal, nostr*, alcun*, ricevere, invi*, mandare, venire, meer,
    te, van, voor, uit, het, onze, ons, hem, haar, ontvangen, krijgen, sturen, toesturen, klant, mer, mere, fler, flere, ha, få, att, at, å, från,
    fra, på, skicka, sende, motta, modtage, się, sobie, z, ze, otrzymywać, dostawać, wysyłać, więcej, już, dostávat, saada, enää, ota, ottaa, больше,
    ему, ей, из, от, по, получать, присылать, отправлять
  # Before a negation these make it a fact or a question: `Could not be contacted`.
  doubt: >-
    could, couldnt, unable, why, if, whether, sent, konnte, warum, ob, falls, wenn, pourquoi, si, n a, por qué, pudo, tiene, tem, perché, waarom, kon,
    als
  # After a refused call these leave other times and places open: `Do not call before noon`. So does the name of a month.
  limit: >-
    before, between, during, until, till, after #, at work, at the office, at home, at night, morning*, afternoon*, evening*, weekend*,
    at weekends, monday*, tuesday*, wednesday*, thursday*, friday*, saturday*, sunday*, mobile, landline, vor, zwischen, nach #, abends,
    morgens, vormittags, wochenende, avant, entre, après #, matin, soir, week end, travail, antes, mañana*, tarde*, noche*, prima, dopo le,
    mattina, sera, avonds, ochtends, na #
  # Somebody or something else: `Do not email invoices`, `Husband died`.
  other: >-
    stop by, mail stop, non marketing, invoice*, receipt*,
    statement*, reminder*, husband*, wife*, spouse*, partner*, mother*, father*, parent*, son, daughter*, brother*, sister*,
    employer, memory, dog, cat, rechnung*, ehemann, ehefrau, mann, frau, mutter, vater, sohn, tochter, facture*, mari, époux, épouse, conjoint*,
    mère, père, fils, fille, factura*, marido, espos*, madre, padre, fatura*, mãe, pai, fattur*, marito, moglie, factuur, facturen, echtgeno*,
    moeder, vader
