"""Why a file could not be read. Messages leave out the file's name, which the caller adds."""

from index.errors import InvalidRequestError


class ReadError(InvalidRequestError):
    pass


class EmptyFileError(ReadError):
    pass


class EncryptedFileError(ReadError):
    pass


class DamagedFileError(ReadError):
    pass


class WrongFormatError(ReadError):
    pass


class OverLimitError(ReadError):
    pass


class OcrError(ReadError):
    pass
