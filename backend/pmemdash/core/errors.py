"""The error family. A message gives the subject, the cause and the next step."""


class AppError(Exception):
    status = 400
    code = "bad_request"

    def __init__(self, detail: str, *, code: str | None = None, fields: dict[str, str] | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code
        self.headers: dict[str, str] = {}
        self.fields = fields or {}  # the message for each field of the request that is at fault


class Unauthenticated(AppError):
    status = 401
    code = "unauthenticated"


class Forbidden(AppError):
    status = 403
    code = "forbidden"


class NotFound(AppError):
    status = 404
    code = "not_found"


class Conflict(AppError):
    status = 409
    code = "conflict"


class TooLarge(AppError):
    status = 413
    code = "too_large"


class Invalid(AppError):
    status = 422
    code = "invalid"


class TooManyRequests(AppError):
    status = 429
    code = "too_many_attempts"

    def __init__(self, detail: str, retry_after_s: int, *, code: str | None = None) -> None:
        super().__init__(detail, code=code)
        self.headers["Retry-After"] = str(retry_after_s)
