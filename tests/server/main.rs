//! `judge serve`, through HTTP. Most tests run twice: on SQLite, and on a PostgreSQL of their own.
#![cfg(all(feature = "server", target_os = "linux"))]

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

/// Makes a test of each function for each database.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[test] fn $test() { super::$test($crate::site::Site::on_sqlite()) })*
        }
        mod postgres {
            $(#[test] fn $test() { $crate::site::Site::on_postgres().into_iter().for_each(super::$test) })*
        }
    };
}

mod accounts;
mod api;
mod courses;
mod kills;
mod organising;
mod postgres;
mod problems;
mod roles;
mod secrecy;
mod site;
mod terminal;
mod visitor;
