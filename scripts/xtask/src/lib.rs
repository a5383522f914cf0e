//! The program behind `scripts/*.sh`. Each step knows only the steps before it:
//!
//! `problem`, `samples` -> `bundle` -> `compile` -> `run` -> `verdict` -> `report`
//!
//! The `commands` compose them.

pub mod bundle;
pub mod commands;
pub mod compile;
pub mod problem;
pub mod report;
pub mod run;
pub mod samples;
pub mod verdict;
