//! The bundler, on generated libraries of several shapes and sizes.

use crate::lab::{best_of, print_heading, Lab};
use anyhow::Result;
use std::time::Instant;
use xtask::bundle::{bundle, Inputs, Keep, Layout, Request};

const MAIN: &str = "boj1/src/main.rs";

/// The code by which a module gets at `f` of the one before it.
type Imports = fn(usize) -> String;

pub fn measure(lab: &mut Lab) -> Result<()> {
    lab.time_script("new 1", 0)?;
    lab.sandbox.write("samples/1/1.in", "")?;
    print_heading("library | modules | needed | source, KB | bundling, ms | bare compile, ms | edit to verdict");
    let chain: Imports = |n| format!("use crate::m{0}::f{0};", n - 1);
    let globs: Imports = |n| {
        format!(
            "pub use crate::{{m{}::*, m{}::*}};",
            n - 1,
            n.saturating_sub(2)
        )
    };
    row(lab, "a chain", chain, 300, 10)?;
    for modules in [300, 600, 1200] {
        row(lab, "a chain", chain, modules, modules)?;
    }
    for modules in [32, 300] {
        row(lab, "globs of the two before", globs, modules, modules)?;
    }
    Ok(())
}

/// The solution needs one function and one method from each of the first `needed` modules.
fn row(lab: &Lab, shape: &str, imports: Imports, modules: usize, needed: usize) -> Result<()> {
    let kilobytes = write_library(lab, imports, modules)? / 1024;
    let last = needed - 1;
    lab.sandbox.write("samples/1/1.out", last.to_string())?;
    let mut solution = format!("fn main() {{ println!(\"{{}}\", common::m{last}::f{last}()) }}\n");
    let [bundling, bare, edited] = best_of(5, || {
        solution += "// An edit.\n";
        lab.sandbox.write(MAIN, &solution)?;
        let edited = lab.time_script("check 1", 0)?.0;
        let started = Instant::now();
        let submission = bundle_alone(lab)?;
        Ok([
            started.elapsed(),
            lab.time_bare_compile(&submission)?,
            edited,
        ])
    })?;
    let ratio = edited / bare;
    println!("| {shape} | {modules} | {needed} | {kilobytes} | {bundling:.0} | {bare:.0} | {ratio:.2}x |");
    Ok(())
}

/// Returns its size in bytes.
fn write_library(lab: &Lab, imports: Imports, modules: usize) -> Result<usize> {
    let mut root = String::new();
    let mut bytes = 0;
    for n in 0..modules {
        let mut text = match n {
            0 => "pub fn f0() -> usize { 0 }\n".to_owned(),
            _ => format!(
                "{}\npub fn f{n}() -> usize {{ T{n}(f{}()).get0() }}\n",
                imports(n),
                n - 1
            ),
        };
        text += &format!("pub struct T{n}(usize);\nimpl T{n} {{\n");
        for method in 0..20 {
            text += &format!("    /// Adds a little.\n    pub fn get{method}(&self) -> usize {{\n        self.0 + {method} + 1\n    }}\n");
        }
        text += "}\n";
        bytes += text.len();
        lab.sandbox.write(&format!("common/src/m{n}.rs"), text)?;
        root += &format!("pub mod m{n};\n");
    }
    lab.sandbox.write("common/src/lib.rs", root)?;
    Ok(bytes)
}

fn bundle_alone(lab: &Lab) -> Result<String> {
    let root = &lab.sandbox.root;
    let request = Request {
        manifest: &root.join("boj1/Cargo.toml"),
        main: &root.join(MAIN),
        edition: "2021",
        keep: Keep::Needed,
        layout: Layout::Compact,
    };
    Ok(bundle(&request, &mut Inputs::new(root))??.text)
}
