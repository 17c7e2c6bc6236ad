//! Whatever is killed, every acknowledged submission gets exactly one verdict, and the right one.

use crate::common::{c_main, wait_until};
use crate::site::*;
use crate::visitor::{Visitor, submission};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

on_both_databases!(the_server_is_killed);

const COMMAND: &str = "cup --start now --rate-limit 1000";
const MAX_SUBMISSIONS: usize = 60;

/// Two teams that keep submitting to whichever address is current.
struct Teams {
    address: Mutex<String>,
    /// Each with the verdict that it deserves.
    acknowledged: Mutex<Vec<(String, &'static str)>>,
    should_stop: AtomicBool,
}

impl Teams {
    /// Runs `disturb` while they submit, and returns what was acknowledged.
    fn submit_during(address: &str, disturb: impl FnOnce(&Self)) -> Vec<(String, &'static str)> {
        let teams = Self {
            address: Mutex::new(address.into()),
            acknowledged: Mutex::default(),
            should_stop: false.into(),
        };
        std::thread::scope(|scope| {
            scope.spawn(|| teams.keep_submitting());
            let disturbed =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| disturb(&teams)));
            teams.should_stop.store(true, Ordering::Relaxed);
            disturbed.unwrap();
        });
        teams.acknowledged.into_inner().unwrap()
    }

    fn keep_submitting(&self) {
        let mut count = 0;
        while count < MAX_SUBMISSIONS && !self.should_stop.load(Ordering::Relaxed) {
            let (team, offset, verdict) = [("ann", 0, "AC"), ("bob", 1, "WA")][count % 2];
            // It sleeps, so that a kill usually finds a worker in the middle of one.
            let source = c_main(&format!(
                "long a, b; scanf(\"%ld %ld\", &a, &b); usleep(100000); printf(\"%ld\", a + b + {offset});"
            ));
            let visitor = Visitor::new(&self.address.lock().unwrap()).with_password(team, PASSWORD);
            let body = submission("sum", "c", &[("a.c", &source)]).to_string().into_bytes();
            let answer = visitor.try_send(
                "POST",
                &visitor.api_path("submissions"),
                "application/json",
                body,
            );
            if let Some(answer) = answer.filter(|answer| answer.status == 201) {
                self.acknowledged
                    .lock()
                    .unwrap()
                    .push((answer.json()["id"].as_str().unwrap().into(), verdict));
                count += 1;
            }
            std::thread::sleep(Duration::from_millis(60));
        }
    }

    fn wait_for_more(&self) {
        let count = || self.acknowledged.lock().unwrap().len();
        let wanted = (count() + 4).min(MAX_SUBMISSIONS);
        wait_until("more are acknowledged", || count() >= wanted);
    }
}

fn assert_one_verdict_each(server: &Server, acknowledged: &[(String, &str)]) {
    let jury = server.sign_in("jury");
    for (id, verdict) in acknowledged {
        assert_eq!(jury.judgement(id)["judgement_type_id"], *verdict, "submission {id}");
    }
    // One that was stored just as its answer was lost is judged too.
    let stored = jury.list("submissions");
    stored.iter().for_each(|one| drop(jury.judgement(one["id"].as_str().unwrap())));
    assert_eq!(jury.list("judgements").len(), stored.len());
    let ids: std::collections::BTreeSet<_> = acknowledged.iter().map(|(id, _)| id).collect();
    assert_eq!(ids.len(), acknowledged.len(), "no id was given twice");
}

fn the_server_is_killed(site: Site) {
    let mut server = Some(site.serve(COMMAND));
    let address = server.as_ref().unwrap().address.clone();
    let acknowledged = Teams::submit_during(&address, |teams| {
        for _ in 0..3 {
            teams.wait_for_more();
            // Held until the next has started, since meanwhile the port may be anybody's.
            let mut address = teams.address.lock().unwrap();
            server = None;
            *address = server.insert(site.serve(COMMAND)).address.clone();
        }
    });
    assert_one_verdict_each(&server.unwrap(), &acknowledged);
}

#[test]
fn workers_are_killed() {
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve(&format!("{COMMAND} --no-workers"));
    // A worker has only the database: not the problems' folder, nor the server's cache.
    let elsewhere = Site::on_sqlite();
    std::fs::remove_dir_all(site.folder.path("cup")).unwrap();
    let start_worker = || elsewhere.start(&format!("worker -j 2 {}", site.storage()));
    let jury = server.sign_in("jury");
    let acknowledged = Teams::submit_during(&server.address, |teams| {
        for _ in 0..2 {
            teams.wait_for_more();
            let worker = start_worker();
            let name = format!("process {},", worker.id());
            let is_busy = |page: String| {
                page.split("<tr>").any(|row| row.contains(&name) && row.contains("judging <a"))
            };
            wait_until("it is judging", || is_busy(jury.get("/queue").text()));
        }
    });
    let _worker = start_worker();
    assert_one_verdict_each(&server, &acknowledged);
}

#[test]
fn the_database_crashes() {
    let Some(mut site) = Site::on_postgres() else { return };
    let server = site.serve(COMMAND);
    let _worker = site.start(&format!("worker -j 1 {}", site.storage()));
    let ann = server.sign_in("ann");
    let postgres = site.postgres.as_mut().unwrap();
    let acknowledged = Teams::submit_during(&server.address, |teams| {
        for _ in 0..2 {
            teams.wait_for_more();
            postgres.crash();
            ann.try_submit("sum", "x").has_status(503).lacks("postgres");
            ann.page("/scoreboard").has_status(200);
            postgres.start();
        }
        teams.wait_for_more();
    });
    assert_one_verdict_each(&server, &acknowledged);
}

#[test]
fn two_servers_share_one_contest() {
    let Some(site) = Site::on_postgres() else { return };
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| site.serve(COMMAND))).map(|one| one.join().unwrap())
    });
    assert_eq!(first.public().get("/api/contests").json().as_array().unwrap().len(), 1);
    let mut ann = first.sign_in("ann");
    let id = ann.submit("sum", &printing("a + b"));
    ann.address = second.address.clone();
    ann.page(&format!("/submissions/{id}")).has_status(200).says("a + b");
    drop(first);
    assert_one_verdict_each(&second, &[(id, "AC")]);
}
