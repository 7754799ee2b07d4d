/* The API's reference, in which a signed-in user can try each request. */
import { session, url } from "./lib/api.js";
import { loadSwagger } from "./lib/vendor.js";

(await loadSwagger())({
  url: url("openapi.json").href,
  dom_id: "#reference",
  syntaxHighlight: false,
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
  showMutatedRequest: false,
  /** @param {{headers: Record<string, string>}} request */
  requestInterceptor(request) {
    if (session.token()) request.headers.Authorization ??= `Bearer ${session.token()}`;
    return request;
  },
});
