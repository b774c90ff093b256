//! Opening the window, or saying why it cannot be opened.

use std::{
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use eframe::{Error, Renderer};
use egui::{IconData, Vec2, ViewportBuilder, pos2, vec2};

use super::{App, dialogs::NativeDialogs, settings::Settings, theme::LIGHT};

pub(super) const FIRST_SIZE: Vec2 = vec2(1400.0, 880.0);

pub fn open_window(files: Vec<PathBuf>) -> Result<(), String> {
    // winit panics, rather than fails, when one of the libraries that it loads is missing.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !is_missing_library(panic.payload()) {
            usual_hook(panic);
        }
    }));
    let outcome = std::panic::catch_unwind(|| match run(Renderer::Wgpu, &files) {
        // Old drivers and virtual machines often have OpenGL and nothing newer.
        Err(Error::Wgpu(_)) => run(Renderer::Glow, &files),
        outcome => outcome,
    });
    match outcome {
        Ok(Ok(())) => Ok(()),
        Ok(Err(cause @ (Error::Glutin(_) | Error::NoGlutinConfigs(..) | Error::OpenGL(_)))) => Err(format!(
            "the window needs a graphics driver, and none works here: {cause}\n\
             Update the driver; on Debian or Ubuntu, `apt install mesa-vulkan-drivers` gives one for any computer.\n{WITHOUT}"
        )),
        Ok(Err(cause)) => Err(format!(
            "the window cannot be opened: {}\n\
             It needs a desktop; on Linux, DISPLAY or WAYLAND_DISPLAY must name one.\n{LIBRARIES}\n{WITHOUT}",
            without_source(&cause.to_string())
        )),
        Err(panic) if is_missing_library(&*panic) => {
            Err(format!("the window cannot be opened: a library is missing.\n{LIBRARIES}\n{WITHOUT}"))
        }
        Err(panic) => std::panic::resume_unwind(panic),
    }
}

fn run(renderer: Renderer, files: &[PathBuf]) -> eframe::Result {
    let viewport = ViewportBuilder::default()
        .with_title("Sheetwright")
        .with_app_id("sheetwright")
        .with_inner_size(FIRST_SIZE)
        .with_min_inner_size([900.0, 600.0])
        .with_icon(APP_ICON.clone());
    let options = eframe::NativeOptions { viewport, renderer, ..Default::default() };
    let create = |creation: &eframe::CreationContext| {
        let mut app = App::new(&creation.egui_ctx, Settings::load(creation.storage), Box::new(NativeDialogs));
        app.watch = Some(Default::default());
        files.iter().for_each(|file| app.open(file));
        app.start_keeping(creation.storage);
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("Sheetwright", options, Box::new(create))
}

const LIBRARIES: &str = "On Debian or Ubuntu: `apt install libxkbcommon-x11-0 libxcursor1 libxi6`.";
const WITHOUT: &str = "The subcommands work without a window; `sheetwright --help` lists them.";

/// winit starts its messages with a place in its own code: `os error at …/mod.rs:765: `.
fn without_source(cause: &str) -> &str {
    cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(cause, |(_, words)| words)
}

fn is_missing_library(panic: &(dyn std::any::Any + Send)) -> bool {
    let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    message.is_some_and(|message| message.contains("could not be loaded"))
}

/// A twenty-sided die on a rounded square.
pub(super) static APP_ICON: LazyLock<Arc<IconData>> = LazyLock::new(|| draw_icon().into());

fn draw_icon() -> IconData {
    const SIDE: u32 = 128;
    let corner = |step: u8, radius: f32| {
        let angle = f32::from(step) * std::f32::consts::FRAC_PI_3;
        pos2(64.0 + radius * angle.sin(), 64.0 - radius * angle.cos())
    };
    let (outer, inner) = (|step| corner(step, 46.0), |step| corner(step, 27.0));
    let mut edges: Vec<_> = (0..6).map(|step| (outer(step), outer(step + 1))).collect();
    for step in [0, 2, 4] {
        edges.extend([inner(step + 2), outer(step), outer(step + 1), outer(step + 5)].map(|end| (inner(step), end)));
    }
    let pixel = |index: u32| {
        let point = pos2((index % SIDE) as f32 + 0.5, (index / SIDE) as f32 + 0.5);
        let distance = |&(from, to): &(egui::Pos2, egui::Pos2)| {
            let along = ((point - from).dot(to - from) / from.distance_sq(to)).clamp(0.0, 1.0);
            point.distance(from.lerp(to, along))
        };
        let ink = (2.9 - edges.iter().map(distance).fold(f32::MAX, f32::min)).clamp(0.0, 1.0);
        let outside = point.distance(point.clamp(pos2(30.0, 30.0), pos2(98.0, 98.0)));
        let [red, green, blue, _] = LIGHT.accent.lerp_to_gamma(LIGHT.surface, ink).to_array();
        [red, green, blue, ((28.5 - outside).clamp(0.0, 1.0) * 255.0) as u8]
    };
    IconData { rgba: (0..SIDE * SIDE).flat_map(pixel).collect(), width: SIDE, height: SIDE }
}
