"""The error by which the server rejects a client's command."""


class CommandRejectedError(Exception):
    """Aborts a command. The exception's message is the reply to the client."""
