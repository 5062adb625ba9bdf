//! Takes one measurement in a fresh process, and prints seconds and an amount.
//!
//! The main program cannot: it counts allocations, which would slow serde_json, and a child
//! inherits its parent's peak memory.

use std::error::Error;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use oqf_build::Code;
use oqf_build::pipeline::{self, Options};
use oqf_build::prove::{Method, Request};
use wait4::Wait4;

fn main() -> Result<(), Box<dyn Error>> {
    let args = Vec::from_iter(env::args().skip(1));
    match &args[..] {
        [task, folder] if task == "read-json" => read_json(folder),
        [task, folder, off @ ..] if task == "prove" => prove(folder, off),
        [task, code, program, args @ ..] if task == "run" => run(code.parse()?, program, args),
        _ => Err("usage: probe read-json FOLDER | probe prove FOLDER METHOD… | probe run EXIT_CODE PROGRAM ARG…".into()),
    }
}

/// Times only the parsing: neither loading the files nor freeing the values.
fn read_json(folder: &str) -> Result<(), Box<dyn Error>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        texts.push(fs::read_to_string(entry?.path())?);
    }
    let start = Instant::now();
    let values = texts.iter().map(|text| serde_json::from_str(text));
    let values: Vec<serde_json::Value> = values.collect::<Result<_, _>>()?;
    println!("{} 0", start.elapsed().as_secs_f64());
    std::mem::forget(values);
    Ok(())
}

/// Times only the proofs, with some methods off, and counts the quests that they leave unknown.
fn prove(folder: &str, off: &[String]) -> Result<(), Box<dyn Error>> {
    let options = Options { skip_proofs: true, ..Options::default() };
    let compilation = pipeline::compile(&[folder], &options).map_err(|it| it.to_string())?;
    let mut request = Request::default();
    for name in off {
        let method = Method::ALL.into_iter().find(|it| it.as_str() == name);
        request.tuning.off.push(method.ok_or("no such method")?);
    }
    let start = Instant::now();
    let proofs = compilation.prove(&request, &mut drop).map_err(|_| "cancelled")?;
    let seconds = start.elapsed().as_secs_f64();
    let with = |code| proofs.findings.iter().filter(move |it| it.code == code);
    if let Some(fault) = with(Code::ProverFault).next() {
        return Err(fault.message.clone().into());
    }
    println!("{seconds} {}", with(Code::ProofIncomplete).count());
    Ok(())
}

/// The amount is the program's peak memory.
fn run(code: i32, program: &str, args: &[String]) -> Result<(), Box<dyn Error>> {
    let mut command = Command::new(program);
    command.args(args).stdout(Stdio::null());
    let start = Instant::now();
    let usage = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    if usage.status.code() != Some(code) {
        return Err(format!("{command:?} ended with {}", usage.status).into());
    }
    println!("{seconds} {}", usage.rusage.maxrss);
    Ok(())
}
