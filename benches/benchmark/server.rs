//! `judge serve` on loopback, with a thousand contestants.

use crate::bench::{Bench, JUDGE, ratio};
use base64::Engine;
use judge::internal::archive::ZipBuilder;
use std::io::{BufRead, BufReader, Cursor};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const TEAMS: usize = 1000;
const PROBLEMS: usize = 10;
const STORED: usize = 20_000;
const BURST: usize = 500;
/// As often as a scoreboard's script asks.
const POLL: Duration = Duration::from_secs(3);
const LIVE_LENGTH: Duration = Duration::from_secs(15);
const CLIENT_THREADS: usize = 4;

fn source(offset: usize, remark: usize) -> String {
    format!(
        "#include <stdio.h>\n// {remark}\nint main(void) {{ int a, b; \
         if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b + {offset}); }}\n"
    )
}

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(bench: &Bench, what: &str) -> Self {
        let line = format!(
            "judge serve {what} --start now --listen 127.0.0.1:0 --accounts accounts.csv --rate-limit 1000"
        );
        let mut child =
            bench.command(&line).stdout(Stdio::piped()).spawn().expect("the judge starts");
        let lines =
            BufReader::new(child.stdout.as_mut().expect("a pipe")).lines().map_while(Result::ok);
        let greeting: Vec<String> = lines.take_while(|line| !line.contains("Ctrl-C")).collect();
        let address = greeting
            .iter()
            .find_map(|line| line.trim().strip_prefix("address"))
            .expect("an address");
        Self { address: address.trim().into(), child }
    }

    fn peak_mebibytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))
            .expect("its status");
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).expect("its peak");
        peak.trim_end_matches("kB").trim().parse::<f64>().expect("a number") / 1024.0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and(self.child.wait());
    }
}

/// Someone who is signed in, with a connection of their own.
struct Person {
    agent: ureq::Agent,
    token: String,
}

impl Person {
    fn sign_in(server: &Server, username: &str) -> Self {
        let agent: ureq::Agent =
            ureq::Agent::config_builder().proxy(None).max_redirects(0).build().into();
        let credentials =
            base64::engine::general_purpose::STANDARD.encode(format!("{username}:password"));
        let request = agent
            .post(format!("{}/api/session", server.address))
            .header("authorization", format!("Basic {credentials}"));
        let reply = request
            .send_empty()
            .and_then(|mut reply| reply.body_mut().read_to_vec())
            .expect("a session");
        let reply: serde_json::Value = serde_json::from_slice(&reply).expect("JSON");
        Self { agent, token: reply["token"].as_str().expect("a token").into() }
    }

    fn get(&self, server: &Server, path: &str, is_live: bool) -> Vec<u8> {
        let mut request = self
            .agent
            .get(format!("{}{path}", server.address))
            .header("cookie", format!("judge_session={}", self.token));
        if is_live {
            request = request.header("x-live", "1");
        }
        let mut reply = request.call().expect(path);
        assert_eq!(reply.status(), 200, "{path}");
        reply.body_mut().with_config().limit(1 << 30).read_to_vec().expect(path)
    }

    fn time(&self, server: &Server, path: &str) -> f64 {
        let started = Instant::now();
        self.get(server, path, false);
        started.elapsed().as_secs_f64()
    }

    fn submit(&self, server: &Server, problem: usize, source: &str) {
        let mut zip = ZipBuilder::new(Cursor::new(Vec::new()));
        zip.add("a.c", source.as_bytes(), false).expect("a zip");
        let data = base64::engine::general_purpose::STANDARD
            .encode(zip.finish().expect("a zip").into_inner());
        let body = serde_json::json!({"problem_id": format!("p{problem}"), "language_id": "c", "files": [{"data": data}]});
        let request = self.agent.post(format!("{}/api/contests/cup/submissions", server.address));
        let sent = request
            .header("authorization", format!("Bearer {}", self.token))
            .send(body.to_string());
        sent.and_then(|mut reply| reply.body_mut().read_to_vec()).expect("it is taken");
    }

    fn await_empty_queue(&self, server: &Server) {
        while !String::from_utf8_lossy(&self.get(server, "/queue", false)).contains("Waiting (0)") {
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

/// Shares the numbers below `count` out among a few threads.
fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let share =
            |first: usize| (first..count).step_by(CLIENT_THREADS).map(&work).collect::<Vec<T>>();
        let threads: Vec<_> =
            (0..CLIENT_THREADS).map(|first| scope.spawn(move || share(first))).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("no panic")).collect()
    })
}

fn seconds_of(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn run(bench: &Bench) {
    for problem in 0..PROBLEMS {
        bench.write(format!("cup/p{problem}/problem.toml"), "");
        // The burst goes to the first problem. One case each keeps the other 20,000 quick.
        for case in 0..if problem == 0 { 10 } else { 1 } {
            bench.write(format!("cup/p{problem}/tests/{case}.in"), format!("{problem} {case}"));
            bench.write(format!("cup/p{problem}/tests/{case}.out"), (problem + case).to_string());
        }
    }
    let rows: String = (0..TEAMS).map(|team| format!("team{team},password,team\n")).collect();
    bench.write("accounts.csv", format!("username,password,role\nboss,password,admin\n{rows}"));
    let server = Server::start(bench, "cup");
    let boss = Person::sign_in(&server, "boss");
    let teams = in_parallel(TEAMS, |team| Person::sign_in(&server, &format!("team{team}")));
    growth(&server, &boss, &teams);
    burst(bench, &server, &boss, &teams);

    // A file that never changes, of the scoreboard's size. Random bytes keep their size in a zip.
    let size = teams[0].get(&server, "/c/cup/scoreboard", false).len();
    let noise =
        (0..).flat_map(|count: u64| <sha2::Sha256 as sha2::Digest>::digest(count.to_le_bytes()));
    bench.write("fixed/attachments/noise", noise.take(size - 3000).collect::<Vec<u8>>());
    bench.write("fixed/tests/1.in", "");
    bench.write("fixed/tests/1.out", "");
    let first_peak = server.peak_mebibytes();
    drop(server);
    let started = Instant::now();
    let server = Server::start(bench, "fixed");
    println!("  starting again on all of that: {:.2} s", started.elapsed().as_secs_f64());
    live_scoreboards(&server, &teams);
    println!(
        "  peak memory: {first_peak:.0} MiB while they sign in and submit; {:.0} MiB with live scoreboards",
        server.peak_mebibytes()
    );
}

fn growth(server: &Server, boss: &Person, teams: &[Person]) {
    let add = |first: usize, end: usize| {
        let submit = |number: usize| {
            let problem = 1 + (number / TEAMS + number % 7) % (PROBLEMS - 1);
            teams[number % TEAMS].submit(
                server,
                problem,
                &source(usize::from(!number.is_multiple_of(3)), 0),
            );
        };
        seconds_of(|| {
            in_parallel(end - first, |index| submit(first + index));
            boss.await_empty_queue(server);
        })
    };
    let median_time = |path: &str| {
        let mut times: Vec<f64> =
            (0..5).map(|_| after_a_change(server, boss, &teams[0], path)).collect();
        times.sort_by(f64::total_cmp);
        times[2]
    };
    let reading = || {
        ["scoreboard", "event-feed?stream=false"]
            .map(|end| median_time(&format!("/api/contests/cup/{end}")))
    };
    let first_tenth = add(0, STORED / 10);
    let few = reading();
    let all = first_tenth + add(STORED / 10, STORED);
    let many = reading();
    let rows = [
        ("taking and judging them", all, first_tenth),
        ("a scoreboard made anew", many[0], few[0]),
        ("the whole event feed", many[1], few[1]),
    ];
    for (work, large, small) in rows {
        println!(
            "  20,000 submissions / 2,000: {work:<34} {:>6.2}x  ({:.1} ms / {:.1} ms)",
            large / small,
            large * 1e3,
            small * 1e3
        );
    }
}

fn after_a_change(server: &Server, boss: &Person, team: &Person, path: &str) -> f64 {
    team.submit(server, 1, &source(0, 0));
    boss.await_empty_queue(server);
    boss.time(server, path)
}

/// Every source is new to the cache, and both sides judge as many at a time as there are cores.
fn burst(bench: &Bench, server: &Server, boss: &Person, teams: &[Person]) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let round = std::cell::Cell::new(0);
    let by_hand = || {
        round.set(round.get() + 1);
        (0..BURST).for_each(|number| {
            bench.write(format!("burst/{number}/a.c"), source(0, round.get() * BURST + number))
        });
        bench.time(&format!(
            "sh -c \"ls burst/*/a.c | xargs -P {cores} -n 1 '{JUDGE}' test -j 1 -p cup/p0\""
        ))
    };
    let served = || {
        let first = round.get() * BURST;
        seconds_of(|| {
            in_parallel(BURST, |number| {
                teams[number].submit(server, 0, &source(0, first + number))
            });
            boss.await_empty_queue(server);
        })
    };
    ratio("a burst of 500: the server's rate / that of `judge test`", 1, by_hand, served);
}

/// Everyone's page keeps asking for the scoreboard, which five submissions a second keep changing.
fn live_scoreboards(server: &Server, teams: &[Person]) {
    let paths = ["/c/cup/scoreboard", "/c/practice/problems/fixed/samples.zip"];
    let is_over = AtomicBool::new(false);
    let keep_pace = |interval: Duration, step: &dyn Fn(usize)| {
        let started = Instant::now();
        for count in (0..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
            std::thread::sleep((interval * count).saturating_sub(started.elapsed()));
            step(count as usize);
        }
    };
    let mut times = [Vec::new(), Vec::new()];
    std::thread::scope(|scope| {
        for share in teams.chunks(TEAMS / CLIENT_THREADS) {
            let poll =
                move |count: usize| drop(share[count % share.len()].get(server, paths[0], true));
            scope.spawn(move || keep_pace(POLL / share.len() as u32, &poll));
        }
        scope.spawn(|| {
            keep_pace(Duration::from_millis(200), &|count| {
                teams[count % TEAMS].submit(server, 0, &source(0, 0))
            })
        });
        std::thread::sleep(POLL);
        let started = Instant::now();
        while started.elapsed() < LIVE_LENGTH {
            for (path, times) in paths.iter().zip(&mut times) {
                std::thread::sleep(Duration::from_millis(3));
                times.push(teams[0].time(server, path));
            }
        }
        is_over.store(true, Ordering::Relaxed);
    });
    let count = times[0].len();
    let [board, fixed] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[count * 95 / 100] * 1e3
    });
    let [board_size, fixed_size] = paths.map(|path| teams[0].get(server, path, false).len());
    println!(
        "  95th percentile: the scoreboard / a fixed file of its size     {:>6.2}x  ({board:.2} ms / {fixed:.2} ms; {board_size} / {fixed_size} bytes; {count} pairs)",
        board / fixed
    );
}
