//! `cargo web`: builds the playground for the browser, and serves it to this computer alone.

use std::fs::File;
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};
use clap::Parser;
use tiny_http::{Header, Request, Response, Server};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

/// Builds the playground as a static site in viewer/web/page, and serves that.
#[derive(Parser)]
#[command(name = "cargo web", bin_name = "cargo web")]
struct Options {
    /// The port on localhost. With 0, any free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Only builds
    #[arg(long, conflicts_with = "no_build")]
    no_serve: bool,
    /// Only serves what was built last
    #[arg(long)]
    no_build: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("the crate has been moved")?;
    // A port that is taken is found before the build, and not after it.
    let server = (!options.no_serve).then(|| listen(options.port)).transpose()?;
    if !options.no_build {
        build(web)?;
    }
    let Some(server) = server else { return Ok(()) };
    println!("The playground is at http://{}/ until Ctrl+C.", server.server_addr());
    // A browser that has gone in the middle of an answer is no reason to stop.
    server.incoming_requests().for_each(|request| _ = answer(request, &web.join("page")));
    Ok(())
}

fn listen(port: u16) -> Result<Server> {
    Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; choose another with --port"))
}

fn build(web: &Path) -> Result<()> {
    let folder = web.join("target");
    let mut cargo = Command::new("cargo");
    cargo
        .current_dir(web)
        .args(["build", "--locked", "--release", "--target", TARGET, "--target-dir"])
        .arg(&folder);
    // Flags for this computer's processor would take the place of this one.
    cargo.env_remove("CARGO_ENCODED_RUSTFLAGS").env("RUSTFLAGS", "-C target-feature=+simd128");
    match cargo.status().context("cannot run cargo")?.success() {
        true => {}
        false if has_standard_library() => bail!("the build failed, as cargo says above"),
        false => bail!("Rust's library for WebAssembly is missing: run `rustup target add {TARGET}`"),
    }
    let module = folder.join(TARGET).join("release/shingle_web.wasm");
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("shingle").web(true)?.typescript(true).remove_name_section(true);
    bindgen.generate(web.join("page/built"))
}

fn has_standard_library() -> bool {
    let output = Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
    output.is_ok_and(|it| Path::new(String::from_utf8_lossy(&it.stdout).trim()).is_dir())
}

fn answer(request: Request, page: &Path) -> std::io::Result<()> {
    let Some((file, kind)) = find(request.url(), page) else { return request.respond(Response::empty(404)) };
    let headers = [("Content-Type", kind), ("Cache-Control", "no-cache")];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    // Unless it comes whole, with its length, the page cannot show how much of it has come.
    request.respond(
        headers.fold(Response::from_file(file), Response::with_header).with_chunked_threshold(usize::MAX),
    )
}

/// One of the page's own files, and its media type.
fn find(url: &str, page: &Path) -> Option<(File, &'static str)> {
    let name = url.split('?').next()?.strip_prefix('/')?;
    let path = PathBuf::from(if name.is_empty() { "index.html" } else { name });
    let kind = match path.extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" => "text/javascript",
        "wasm" => "application/wasm",
        _ => return None,
    };
    let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    Some((is_inside.then(|| File::open(page.join(path)).ok())??, kind))
}
