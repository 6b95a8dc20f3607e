//! `cargo site`: builds the npm package in `target/npm`, and the static page in `target/site`.
//!
//! Its arguments go to `cargo build`, in place of `--profile dist`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.."))?;
    let module = compile()?;
    let [npm, site] = ["target/npm", "target/site"].map(Path::new);
    for folder in [npm, site] {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
    }
    pack_package(&module, npm)?;
    pack_site(npm, site)?;
    println!("The package is in {}, and the page in {}.", npm.display(), site.display());
    Ok(())
}

fn compile() -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--locked", "--package=toluene-wasm", "--target=wasm32-unknown-unknown"]);
    cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit());
    if env::args_os().len() > 1 {
        cargo.args(env::args_os().skip(1));
    } else {
        cargo.arg("--profile=dist");
    }
    let output = cargo.output()?;
    ensure!(
        output.status.success(),
        "the build failed; it needs the target wasm32-unknown-unknown"
    );
    let mut messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    let built = messages.find(|it| it["target"]["name"] == "toluene_wasm");
    built
        .and_then(|it| it["filenames"][0].as_str().map(PathBuf::from))
        .context("no module was built")
}

fn pack_package(module: &Path, npm: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("core").web(true)?.typescript(true);
    bindgen.omit_default_module_path(false).remove_name_section(true).generate(npm)?;
    copy("bindings/wasm", npm, |name| [".js", ".ts"].iter().any(|end| name.ends_with(end)))?;
    copy("web", npm, |name| ["engine.js", "service.d.ts"].contains(&name))?;
    copy(".", npm, |name| name.starts_with("LICENSE"))?;
    fs::copy("docs/browser.md", npm.join("README.md"))?;
    let mut manifest: Value = fs::read_to_string("bindings/wasm/package.json")?.parse()?;
    manifest["version"] = env!("CARGO_PKG_VERSION").into();
    Ok(fs::write(npm.join("package.json"), format!("{manifest:#}\n"))?)
}

fn pack_site(npm: &Path, site: &Path) -> Result<()> {
    let is_served = |name: &str| {
        [".js", ".css", ".html", ".wasm"].iter().any(|end| name.ends_with(end))
            && !["index.js", "report.js", "report.html", "eslint.config.js"].contains(&name)
    };
    // The last has its own host.js, which replaces the server's.
    for folder in [Path::new("web"), npm, Path::new("bindings/wasm/site")] {
        copy(folder, site, is_served)?;
    }
    let (names, mut version) = (file_names(site)?, crc32fast::Hasher::new());
    for name in &names {
        version.update(&fs::read(site.join(name))?);
    }
    let contents = json!({ "version": version.finalize(), "names": names });
    Ok(fs::write(site.join("contents.js"), format!("const CONTENTS = {contents};\n"))?)
}

fn copy(from: impl AsRef<Path>, to: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    for name in file_names(from.as_ref())?.iter().filter(|name| is_wanted(name)) {
        fs::copy(from.as_ref().join(name), to.join(name))?;
    }
    Ok(())
}

fn file_names(folder: &Path) -> Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|it| Ok(it?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}
