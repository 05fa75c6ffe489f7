//! Lays out a control-flow graph and draws it as SVG.
