//! The rooms find the shipped templates from the manifest's folder, which must be the product's.

fn main() {
    println!("cargo::rustc-env=CARGO_MANIFEST_DIR={}/..", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
}
