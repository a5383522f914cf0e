//! Drives the real scripts, with the real compiler, in throwaway workspaces.

mod bundle;
mod cache;
mod check;
mod new;
#[path = "../sandbox/mod.rs"]
mod sandbox;
mod showpieces;
mod stress;
mod support;
