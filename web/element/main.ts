// dist/phiscope.js: all that a page needs.
import { upgradeBlocks } from "./blocks";
import { PhiScope } from "./element";
import { fillPage } from "./whole-page";

// A page may load the script twice.
if (!customElements.get("phi-scope")) {
  customElements.define("phi-scope", PhiScope);
  upgradeBlocks();
}
if (document.currentScript?.hasAttribute("data-fill-page")) fillPage();
