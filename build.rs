//! Copies the serif faces out of `typst-assets`, which only offers its 10 MB of fonts all together.

use std::{env, fs, io, path::PathBuf};

/// The first faces that `typst_assets::fonts` yields. A test in `layout::fonts` holds the order.
const SERIF_FACES: [&str; 5] = ["regular", "bold", "italic", "bold-italic", "semibold"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, bytes) in SERIF_FACES.iter().zip(typst_assets::fonts()) {
        fs::write(out.join(format!("serif-{name}.otf")), bytes)?;
    }
    // `include_dir!` cannot tell Cargo what it read, so a changed template would not be compiled in.
    for folder in ["templates", "skins", "sample_characters", "conversions"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    Ok(())
}
