"""One thin module per subcommand: read, call one function, write."""
