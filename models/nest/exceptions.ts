// Nest's exceptions. The wording of a message or a body that Nest makes up differs between versions, and is left open.
import { anyBoolean, anyData, anyString, installed } from "ts-surety/model";
import { HttpStatus } from "./http-status.js";

type Options = { cause?: unknown; description?: string };

export class HttpException extends Error {
  declare response: unknown;
  declare status: number;
  declare options: Options | undefined;

  constructor(response: unknown, status: number, options?: Options) {
    super();
    this.response = response;
    this.status = status;
    const said = typeof response === "string" ? response : (response as { message?: unknown } | undefined)?.message;
    this.message = typeof said === "string" ? said : anyString();
    this.name = installed(">=8") ? this.constructor.name : anyString();
    if (installed(">=10")) this.options = options;
    if (installed(">=10") && options?.cause) this.cause = options.cause;
  }

  getResponse(): unknown {
    return this.response;
  }

  getStatus(): number {
    return this.status;
  }
}

function parts(statusCode: number, detail: unknown, more?: string | Options): [unknown, number, Options] {
  const options = typeof more === "object" ? more : {};
  if (!detail) return [{ message: descriptionOf(more), statusCode }, statusCode, options];
  const isBody = typeof detail === "object" ? !Array.isArray(detail) : !isWrapped(detail);
  return [isBody ? detail : { message: detail, error: descriptionOf(more), statusCode }, statusCode, options];
}

const isWrapped = (detail: unknown): boolean => typeof detail === "string" || anyBoolean();

const descriptionOf = (more?: string | Options): unknown =>
  typeof more === "string" ? more : more === undefined ? anyString() : anyData();

export class BadRequestException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.BAD_REQUEST, detail, more));
  }
}

export class UnauthorizedException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.UNAUTHORIZED, detail, more));
  }
}

export class ForbiddenException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.FORBIDDEN, detail, more));
  }
}

export class NotFoundException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.NOT_FOUND, detail, more));
  }
}

export class MethodNotAllowedException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.METHOD_NOT_ALLOWED, detail, more));
  }
}

export class NotAcceptableException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.NOT_ACCEPTABLE, detail, more));
  }
}

export class RequestTimeoutException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.REQUEST_TIMEOUT, detail, more));
  }
}

export class ConflictException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.CONFLICT, detail, more));
  }
}

export class GoneException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.GONE, detail, more));
  }
}

export class PreconditionFailedException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.PRECONDITION_FAILED, detail, more));
  }
}

export class PayloadTooLargeException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.PAYLOAD_TOO_LARGE, detail, more));
  }
}

export class UnsupportedMediaTypeException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.UNSUPPORTED_MEDIA_TYPE, detail, more));
  }
}

export class ImATeapotException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.I_AM_A_TEAPOT, detail, more));
  }
}

export class MisdirectedException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.MISDIRECTED, detail, more));
  }
}

export class UnprocessableEntityException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.UNPROCESSABLE_ENTITY, detail, more));
  }
}

export class InternalServerErrorException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.INTERNAL_SERVER_ERROR, detail, more));
  }
}

export class NotImplementedException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.NOT_IMPLEMENTED, detail, more));
  }
}

export class BadGatewayException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.BAD_GATEWAY, detail, more));
  }
}

export class ServiceUnavailableException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.SERVICE_UNAVAILABLE, detail, more));
  }
}

export class GatewayTimeoutException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.GATEWAY_TIMEOUT, detail, more));
  }
}

export class HttpVersionNotSupportedException extends HttpException {
  constructor(detail?: unknown, more?: string | Options) {
    super(...parts(HttpStatus.HTTP_VERSION_NOT_SUPPORTED, detail, more));
  }
}
