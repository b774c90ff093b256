//! `include_dir!` cannot tell Cargo what it read, so a changed template would not be compiled in.

fn main() {
    for folder in ["templates", "skins", "sample_characters"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
