from daqs_cli.commands.app import COMMANDS, command_function


def test_each_summary_fits_the_list_of_commands(daqs, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    listed = daqs("--help").out
    for name in COMMANDS:
        assert command_function(name).__doc__.splitlines()[0] in listed
