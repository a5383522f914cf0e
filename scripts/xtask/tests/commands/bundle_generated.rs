//! Generates libraries from seeds, and compares each submission with Cargo's build.
//!
//! A library's modules refer to earlier ones in every way that Rust has. They also change each
//! other's types from afar, by `impl`s whose loss would not stop the build: a `Drop`, or a method
//! that hides a trait's. A constant in a pattern is such a thing too. Every module has a `Node` and a
//! `shared`, so no name alone tells which is meant.

use crate::bundle::{printed_under_cargo, workspace_of};

const SEEDS: u64 = 10;
const MODULES: usize = 14;

const ROOT: &str =
    "pub trait Name { fn name(&self) -> u32 { 0 } fn spare(&self) -> &str { \"UNUSED\" } }
#[macro_use] mod macros {
    macro_rules! unit { ($name:ident) => { pub struct $name; } }
    macro_rules! constant { ($name:ident) => { pub const $name: u8 = 1; } }
    macro_rules! apply { ($callback:ident $name:ident) => { $callback!($name); } }
}";

struct Generator {
    state: u64,
    /// Each module's path from the library's root, as `m1::m4`.
    paths: Vec<String>,
}

/// An expression of type `u32`, and the items that it needs in its module.
struct Reference {
    items: String,
    value: String,
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % limit
    }

    fn layout(&mut self) -> String {
        let mut bodies: Vec<String> = Vec::new();
        let mut parents: Vec<Option<usize>> = Vec::new();
        for n in 0..MODULES {
            let parent = (n > 0 && self.below(3) == 0).then(|| self.below(n));
            let outer = parent.map_or(String::new(), |parent| format!("{}::", self.paths[parent]));
            self.paths.push(format!("{outer}m{n}"));
            parents.push(parent);
            bodies.push(self.module(n));
        }
        for target in 0..MODULES {
            let host = self.below(MODULES);
            bodies[host] += &self.distant_impl(target);
        }

        let mut root = ROOT.to_owned();
        let mut files = String::new();
        for (n, parent) in parents.into_iter().enumerate() {
            *parent.map_or(&mut root, |parent| &mut bodies[parent]) += &format!("\npub mod m{n};");
            root += &format!(
                "\npub mod prelude{n} {{ pub use crate::{}::*; }}",
                self.paths[n]
            );
        }
        for (n, body) in bodies.iter().enumerate() {
            let ending = [".rs", "/mod.rs"][self.below(2)];
            files += &format!(
                "--- common/src/{}{ending}\n{body}\n",
                self.paths[n].replace("::", "/")
            );
        }
        format!(
            "{files}--- common/src/lib.rs\n{root}\n--- boj1/src/main.rs\n{}\n",
            self.solution()
        )
    }

    fn module(&mut self, n: usize) -> String {
        let path = self.paths[n].clone();
        let Reference { items, value } = match n {
            0 => Reference {
                items: String::new(),
                value: "1".to_owned(),
            },
            _ => {
                let earlier = self.below(n);
                self.reference("crate", earlier)
            }
        };
        let unit = [format!("pub struct T{n};"), format!("unit!(T{n});")];
        let constant = [
            format!("pub const C{n}: u8 = 1;"),
            format!("constant!(C{n});"),
            format!("apply!(constant C{n});"),
            format!("mod hidden {{ constant!(C{n}); }} pub use self::hidden::*;"),
        ];
        format!(
            "{items}
            {}
            {}
            pub struct Node;
            impl Drop for Node {{ fn drop(&mut self) {{ println!(\"node {n}\") }} }}
            pub mod first{n} {{
                pub trait First {{ fn first(&self) -> Option<&u32> {{ Some(&{n}) }} }}
                impl First for Vec<u32> {{}}
            }}
            impl crate::Name for T{n} {{}}
            pub fn f{n}() -> u32 {{ shared() + 3 * ({value}) }}
            pub fn shared() -> u32 {{ {n} }}
            pub fn spare{n}() -> &'static str {{ \"UNUSED\" }}
            pub trait Ext{n} {{ fn ext{n}(&self) -> u32 {{ f{n}() }} }}
            impl Ext{n} for () {{}}
            #[macro_export] macro_rules! call{n} {{ () => {{ $crate::{path}::f{n}() }} }}\n",
            unit[self.below(2)],
            constant[self.below(4)]
        )
    }

    fn reference(&mut self, krate: &str, n: usize) -> Reference {
        let path = format!("{krate}::{}", self.paths[n]);
        let (items, value) = match self.below(18) {
            0 => (String::new(), format!("{path}::f{n}()")),
            1 => (
                format!("use {path}::{{shared as _, f{n} as renamed{n}}};"),
                format!("renamed{n}()"),
            ),
            2 => (format!("pub use {path}::*;"), format!("f{n}()")),
            3 => (
                format!("use {krate}::prelude{n}::*;"),
                format!("().ext{n}()"),
            ),
            4 => (format!("use {path}::Ext{n} as _;"), format!("().ext{n}()")),
            5 => (
                format!("use {path}::{{self as alias{n}}};"),
                format!("alias{n}::shared()"),
            ),
            6 => (String::new(), format!("{{ use {path}::*; f{n}() }}")),
            7 => (String::new(), format!("{krate}::call{n}!()")),
            8 => (format!("use {krate}::call{n};"), format!("call{n}!()")),
            9 | 10 => (
                format!("use {krate}::prelude{n}::*;"),
                format!("match 2 {{ C{n} => 5, _ => 7 }}"),
            ),
            11 => (
                format!("macro_rules! open {{ ($m:ident) => {{ use {krate}::$m::*; }} }} open!(prelude{n});"),
                format!("matches!(2, C{n}) as u32"),
            ),
            12 => (String::new(), format!("{{ let _node = {path}::Node; 1 }}")),
            13 => (
                String::new(),
                format!("{{ use {path}::first{n}::First as _; *vec![99].first().unwrap() }}"),
            ),
            _ => (
                String::new(),
                format!("{{ use {krate}::Name; {path}::T{n}.name() }}"),
            ),
        };
        Reference { items, value }
    }

    fn distant_impl(&mut self, n: usize) -> String {
        let path = format!("crate::{}", self.paths[n]);
        let (of, body) = match self.below(2) {
            0 => (
                "Drop for",
                format!("{{ fn drop(&mut self) {{ println!(\"drop {n}\") }} }}"),
            ),
            _ => (
                "",
                format!("{{ pub fn name(&self) -> u32 {{ {path}::shared() + 100 }} }}"),
            ),
        };
        let by_macro = |rule: String, argument: String| {
            format!("macro_rules! add{n} {{ {rule} }} add{n}!({argument});\n")
        };
        match self.below(9) {
            0 => format!("impl {of} {path}::T{n} {body}\n"),
            1 => format!("type Alias{n} = {path}::T{n}; impl {of} Alias{n} {body}\n"),
            2 => format!("mod via{n} {{ use crate::prelude{n}::*; impl {of} T{n} {body} }}\n"),
            3 => format!("fn hidden{n}() {{ use {path}::T{n} as It; impl {of} It {body} }}\n"),
            4 => by_macro(
                format!("($t:ty) => {{ impl {of} $t {body} }}"),
                format!("{path}::T{n}"),
            ),
            5 => by_macro(
                format!("($t:ident) => {{ impl {of} {path}::$t {body} }}"),
                format!("T{n}"),
            ),
            6 => by_macro(
                format!(
                    "() => {{ const _: () = {{ type It = {path}::T{n}; impl {of} It {body} }}; }}"
                ),
                String::new(),
            ),
            7 => format!("mod other{n} {{ use {path}::T{n} as Node; impl {of} Node {body} }}\n"),
            _ => by_macro(
                "($item:item) => { $item }".to_owned(),
                format!("impl {of} {path}::T{n} {body}"),
            ),
        }
    }

    fn solution(&mut self) -> String {
        let mut modules = String::new();
        let mut statements = String::new();
        for part in 0..4 {
            let n = self.below(MODULES);
            let Reference { items, value } = self.reference("common", n);
            modules +=
                &format!("mod part{part} {{ {items} pub fn value() -> u32 {{ {value} }} }}\n");
            statements += &format!("println!(\"{{}}\", part{part}::value());\n");
        }
        format!("{modules}fn main() {{\n{statements}}}")
    }
}

#[test]
fn generated_libraries_behave_as_under_cargo() {
    for seed in 0..SEEDS {
        let mut generator = Generator {
            state: seed,
            paths: Vec::new(),
        };
        let layout = generator.layout();
        let workspace = workspace_of(&layout);
        workspace.sample("1", "", &printed_under_cargo(&workspace));
        let checked = workspace.script("check 1").output().unwrap();
        let report = String::from_utf8_lossy(&checked.stdout);
        assert!(checked.status.success(), "seed {seed}: {report}\n{layout}");
        // It would be there if the submission had to hold everything.
        assert!(
            !workspace.expect("bundle 1", 0, &[]).contains("UNUSED"),
            "seed {seed}:\n{layout}"
        );
    }
}
