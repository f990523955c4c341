"""What free text says about contact."""

import pyarrow as pa
import pytest

from daqs_cli.types.consent.answers import read_flag, read_text, texts_to_read
from daqs_cli.types.consent.says import Says

NOTES = {
    Says.CHANNELS: """
        Asked not to be contacted
        Rang on 3 May and asked not to be contacted again.
        Major donor. Doesn't want to hear from us any more
        No further contact after her husband died
        Not to be contacted
        Please take her off the list
        Wants to be left alone
        Has opted out
        Requested to be removed from all lists
        Asked us not to get in touch again
        Do not add to any list
        Will nichts mehr von uns hören
        Souhaite ne plus rien recevoir
        Asked to be removed
        Withdrew her consent
        Cliente arrabbiato, non contattarlo più
        vip, do not contact
        Kundin möchte nicht mehr kontaktiert werden
        Bitte keine Werbung mehr!
        Werbung nicht erwünscht
        Bitte aus dem Verteiler streichen
        Ne souhaite plus être contactée
        A demandé à ne plus être sollicité
        Ha pedido que no la contactemos más
        No quiere recibir publicidad
        Pediu para não ser contactado
        Non vuole più essere contattata
        Wil niet meer benaderd worden
        Vill inte bli kontaktad
        Nie życzy sobie kontaktu
        Просил больше не беспокоить
        今後は連絡不要です
    """,
    Says.EMAIL: """
        No more emails please
        Doesn't want the newsletter, post is fine
        No email please
        Unsubscribed after the spring appeal
        Opted out of marketing emails
        Newsletter abbestellt am 3.5.
        Ne veut plus d'e-mails
        Wil geen nieuwsbrief meer ontvangen
    """,
    Says.POST: """
        No post, email is fine
        Wants a call, not a letter please
        Möchte keine Post mehr
        Ne plus envoyer de courrier
    """,
    Says.PHONE: """
        Asked not to be contacted by phone
        Don't phone, please email
        No phone calls
        Möchte nicht angerufen werden
        Ne pas l'appeler
        No quiere que le llamen
    """,
    Says.EMAIL | Says.POST: """
        Asked us to stop writing
        Remove from mailing list
        Solicita la baja de la lista de correo
    """,
    Says.EMAIL | Says.PHONE | Says.SMS: """
        Do not call, text or email
        Contact by post only
    """,
    Says.DECEASED: """
        Gave every year. Died 3 May 2024
        She has sadly passed away
        Est décédé en mars
        E' mancata a gennaio
    """,
    Says.NOTHING: """
        Do not forget to call
        Do not call before noon
        Do not call at work
        Do not email invoices
        Do not contact his wife
        Do not list in annual report
        Do not remove from mailing list
        Has not unsubscribed
        Not contacted yet
        Never called back
        Could not be contacted
        No email
        No email on file, please call
        Has no phone
        Did not receive the newsletter, please resend
        Asked why she is not getting emails
        Please call if not at home
        Removed old email
        Removed from the waiting list
        Sent off the letters
        Opted in to the newsletter
        Opted out of gift aid
        No nuts please
        Non-marketing contact
        Floor 3, mail stop 12
        Works at DNC Plumbing
        Request declined
        Refusé
        Wants to cancel
        Prefers email
        Wife Ann (deceased)
        Her husband was a trustee. Died in 2020
        Vom Kurs abgemeldet
        Hat keine E-Mail
        Newsletter nicht erhalten
        Konnte nicht kontaktiert werden
        Non contacté
        N'a pas reçu le courrier
        N'a plus de téléphone
        No tiene correo
        Nog niet gebeld
    """,
}


@pytest.mark.parametrize("said", NOTES, ids=lambda said: said.name)
def test_what_a_note_says(said):
    notes = [line.strip() for line in NOTES[said].strip().splitlines()]
    read = dict(zip(notes, map(Says, read_text(pa.array(notes)).tolist()), strict=True))
    assert {note: got for note, got in read.items() if got != said} == {}


@pytest.mark.parametrize("header", ["Status", "Newsletter", "Do not call"])
def test_a_sentence_refuses_in_any_flag(header):
    assert read_flag(header, pa.array(["Asked not to be contacted"])).tolist() == [Says.CHANNELS]


def test_no_refusal_is_passed_over_among_long_texts():
    story = "Met at the spring fair and talked about tulips for a good half hour. "
    telling = [story + line.strip() for said in NOTES if said for line in NOTES[said].strip().splitlines()]
    assert texts_to_read(pa.array([story * 9, *telling])).to_pylist() == telling
