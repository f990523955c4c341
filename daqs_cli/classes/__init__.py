"""What each kind of value is: how it is cleaned, compared and blocked."""
