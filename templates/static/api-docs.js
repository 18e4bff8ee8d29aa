"use strict";

// With no validator, Swagger UI calls no other host.
SwaggerUIBundle({ url: "/api/openapi.json", dom_id: "#docs", validatorUrl: null });
