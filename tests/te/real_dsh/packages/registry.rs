//! The packages of the `te` under test, and an npm registry on loopback that has them.

use crate::support::World;
use crate::support::dsh::checkout;
use crate::support::world::{files_in, write};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tiny_http::{Response, Server};

pub static DIST: LazyLock<PathBuf> = LazyLock::new(|| {
    let dist = Path::new(env!("CARGO_TARGET_TMPDIR")).join("dist");
    let _ = fs::remove_dir_all(&dist);
    let world = World::new();
    // Another system's package, which no installer may pick.
    let foreign = world.root.join("te.exe");
    write(&foreign, "");
    pack(&foreign, &dist, "win32-x64");
    pack(&world.te, &dist, &te::os::platform());
    dist
});

pub static REGISTRY: LazyLock<String> = LazyLock::new(|| {
    let server = Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.server_addr());
    let packages: Vec<Value> = files_in(&DIST)
        .iter()
        .filter(|path| path.parent() == Some(&DIST) && path.extension().unwrap() == "tgz")
        .map(|tarball| describe(tarball, &url))
        .collect();
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let name = request.url().trim_start_matches('/');
            let package = packages.iter().find(|package| package["name"] == name);
            let _ = match (package, File::open(DIST.join(name))) {
                (Some(package), _) => request.respond(Response::from_string(package.to_string())),
                (None, Ok(tarball)) => request.respond(Response::from_file(tarball)),
                (None, Err(_)) => request.respond(Response::empty(404)),
            };
        }
    });
    url
});

fn pack(binary: &Path, dist: &Path, platform: &str) {
    let packed = Command::new("python3")
        .arg(checkout().join("packaging/pack.py"))
        .args([binary, dist])
        .args(["--platform", platform])
        .output();
    assert!(packed.unwrap().status.success());
}

fn describe(tarball: &Path, url: &str) -> Value {
    let unpacked = Command::new("tar")
        .arg("-xzOf")
        .arg(tarball)
        .arg("package/package.json")
        .output();
    let mut manifest: Value = serde_json::from_slice(&unpacked.unwrap().stdout).unwrap();
    let file = tarball.file_name().unwrap().display();
    manifest["dist"] = json!({ "tarball": format!("{url}/{file}") });
    let version = env!("CARGO_PKG_VERSION");
    json!({ "name": manifest["name"], "dist-tags": { "latest": version }, "versions": { version: manifest } })
}
