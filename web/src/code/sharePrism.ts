// Prism's extra grammars add themselves to a global.
import { Prism } from "prism-react-renderer";

Object.assign(globalThis, { Prism });
