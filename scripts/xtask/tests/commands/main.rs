//! Drives the real scripts, with the real compiler, in throwaway workspaces.

mod bundle;
mod bundle_generated;
mod bundle_places;
mod cache;
mod check;
mod checker;
mod data;
mod diagnosis;
mod interactive;
mod io;
mod largest;
mod libraries;
mod mixed_output;
mod new;
mod practice;
#[path = "../sandbox/mod.rs"]
mod sandbox;
mod showpieces;
mod stress;
mod support;
mod versions;
