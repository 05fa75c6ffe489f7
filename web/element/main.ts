// dist/phiscope.js: all that a page needs.
import { upgradeBlocks } from "./blocks";
import { PhiScope } from "./element";

// A page may load the script twice.
if (!customElements.get("phi-scope")) {
  customElements.define("phi-scope", PhiScope);
  upgradeBlocks();
}
