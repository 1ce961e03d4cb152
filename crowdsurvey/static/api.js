// Draws the API's reference with Swagger UI, in the colours that the reader prefers.

const dark = matchMedia("(prefers-color-scheme: dark)");
const follow = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", follow);
follow();

SwaggerUIBundle({
  url: "/api/v1/schema/",
  dom_id: "#reference",
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
});
