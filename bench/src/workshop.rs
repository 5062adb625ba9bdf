//! The programs and the scratch folder that the sections share.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use oqf::Pack;
use oqf_build::prove::Method;

use crate::Result;

pub struct Workshop {
    /// Emptied at the start of each run.
    pub scratch: PathBuf,
    /// The folder with `tools/make-pack` and `conformance/real-campaign`.
    pub shared: Option<PathBuf>,
    /// The campaigns that the command line names.
    pub picked: Vec<String>,
    pub seed: u64,
    oqf: PathBuf,
    probe: OnceCell<PathBuf>,
}

/// What one run of a program took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: u64,
}

pub fn checkout() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// The program's standard output, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let printed = String::from_utf8(output.stdout)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed:\n{printed}{complaint}").into());
    }
    Ok(printed)
}

pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result {
    let path = path.as_ref();
    fs::create_dir_all(path.parent().ok_or("a file has a folder")?)?;
    Ok(fs::write(path, contents)?)
}

/// The files directly in a folder, in order.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

pub fn copy_folder(from: &Path, to: &Path) -> Result {
    for file in files(from)? {
        write(to.join(file.strip_prefix(from)?), fs::read(&file)?)?;
    }
    Ok(())
}

pub fn remove_folder(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

/// Builds a program in release mode, and says where it is.
fn build(manifest: &str, program: &str) -> Result<PathBuf> {
    eprintln!("building {program}");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--release",
        "--message-format=json-render-diagnostics",
    ]);
    cargo.args(["--bin", program, "--manifest-path"]);
    let messages = output(cargo.arg(checkout().join(manifest)))?;
    let executable = |line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    };
    Ok(messages
        .lines()
        .find_map(executable)
        .ok_or("cargo built no program")?)
}

impl Workshop {
    pub fn new(picked: Vec<String>) -> Result<Self> {
        let scratch = env::current_exe()?.with_file_name("oqf-bench-scratch");
        remove_folder(&scratch)?;
        fs::create_dir_all(&scratch)?;
        let path = |variable| env::var_os(variable).map(fs::canonicalize).transpose();
        Ok(Self {
            scratch,
            picked,
            seed: env::var("OQF_SEED").map_or(Ok(1), |it| it.parse())?,
            shared: path("OQF_SHARED")?,
            oqf: path("OQF_COMMAND")?.map_or_else(|| build("oqf-cli/Cargo.toml", "oqf"), Ok)?,
            probe: OnceCell::new(),
        })
    }

    /// Runs the `oqf` command, with arguments that hold no spaces.
    pub fn oqf(&self, folder: &Path, args: &str) -> Result<String> {
        output(
            Command::new(&self.oqf)
                .args(args.split(' '))
                .current_dir(folder),
        )
    }

    /// As [`Workshop::oqf`], with the output discarded.
    pub fn cost(&self, folder: &Path, args: &str, exit_code: u8) -> Result<Cost> {
        let mut probe = self.probe()?;
        probe.args(["run", &exit_code.to_string()]).arg(&self.oqf);
        cost(probe.args(args.split(' ')).current_dir(folder))
    }

    /// The exit code and the findings of `oqf validate`, for the pack in `quests` under a folder.
    pub fn findings(&self, folder: &Path) -> Result<(u8, Vec<serde_json::Value>)> {
        let mut command = Command::new(&self.oqf);
        let output = command.args(["validate", "quests", "--json"]).current_dir(folder).output()?;
        let Some(exit_code @ 0..=1) = output.status.code() else {
            return Err(format!("{command:?} ended with {}", output.status).into());
        };
        let mut report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        Ok((exit_code as u8, serde_json::from_value(report["findings"].take())?))
    }

    /// How long that pack's proofs take with a method off, and how many quests they leave unknown.
    pub fn prove_without(&self, folder: &Path, method: Option<Method>) -> Result<(f64, u64)> {
        let mut probe = self.probe()?;
        probe.arg("prove").arg(folder.join("quests"));
        measured(probe.args(method.map(Method::as_str)))
    }

    /// How long serde_json takes to read a folder of JSON files into `Value`s.
    pub fn json_read(&self, folder: &Path) -> Result<f64> {
        Ok(cost(self.probe()?.arg("read-json").arg(folder))?.seconds)
    }

    /// The table of the pack in `quests` under a folder.
    pub fn table(&self, folder: &Path) -> Result<Vec<u8>> {
        if !folder.join("table").exists() {
            self.oqf(folder, "build quests --out table")?;
        }
        Ok(fs::read(folder.join("table"))?)
    }

    pub fn load(&self, folder: &Path) -> Result<&'static Pack> {
        Ok(Pack::load(self.table(folder)?)?)
    }

    fn probe(&self) -> Result<Command> {
        if let Some(probe) = self.probe.get() {
            return Ok(Command::new(probe));
        }
        let probe = build("bench/Cargo.toml", "probe")?;
        Ok(Command::new(self.probe.get_or_init(|| probe)))
    }
}

fn cost(probe: &mut Command) -> Result<Cost> {
    let (seconds, peak_bytes) = measured(probe)?;
    Ok(Cost { seconds, peak_bytes })
}

fn measured(probe: &mut Command) -> Result<(f64, u64)> {
    let printed = output(probe)?;
    let (seconds, amount) = printed
        .trim()
        .split_once(' ')
        .ok_or("the probe said nothing")?;
    Ok((seconds.parse()?, amount.parse()?))
}
