// All that the views need of Monaco, as one download.

import { setUpMonaco } from "./monaco.ts";

export { showDifference } from "./difference.ts";
export { DocumentEditor } from "./document-editor.ts";
export { showDiagnostics } from "./markers.ts";
export { rehearseTyping } from "./rehearsal.ts";

setUpMonaco();
