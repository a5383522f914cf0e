//! The program behind `scripts/*.sh`. Data flows one way, and each step knows only those above it:
//!
//! | step | job |
//! | --- | --- |
//! | [`workspace`] | the root, and every path under it |
//! | [`problem`] | a problem's id, manifest and samples; creating them |
//! | [`bundle`] | makes one file of a program and the library code that it needs |
//! | [`compile`] | builds that file with the judge's command, and caches the result |
//! | [`process`] | runs programs within limits |
//! | [`judge`] | judges a run, and looks into a failure |
//! | [`stress`] | searches for failing inputs, and shrinks them |
//! | [`report`] | puts results into words |
//! | [`desktop`] | the clipboard, watching files, the browser extension |
//! | [`commands`] | one file for each script, which composes the steps |

pub mod bundle;
pub mod commands;
pub mod compile;
pub mod desktop;
pub mod judge;
pub mod problem;
pub mod process;
pub mod report;
pub mod stress;
pub mod workspace;
