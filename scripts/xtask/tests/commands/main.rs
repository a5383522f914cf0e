//! Drives the real scripts, with the real compiler, in throwaway workspaces.

mod bundle;
mod cache;
mod check;
mod new;
mod solutions;
mod stress;
mod support;
