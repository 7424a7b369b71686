"""The error that users can act on."""


class UserError(Exception):
    """Bad input or a rejected request. The command line prints it as one line and exits with status 1."""
