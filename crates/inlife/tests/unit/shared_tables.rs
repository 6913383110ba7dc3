//! The tables that HashLife's threads share, under many more threads than cores.

use super::memo::{self, Memo};
use super::tables::{Table, Tables};
use super::team::Team;
use crate::geometry::Symmetry;
use crate::plane::tree::intern::Key;
use crate::plane::tree::{Quad, Tree};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

const THREADS: usize = 32;

fn quad(number: u32) -> Quad {
    [number + 1, number.wrapping_mul(7919) >> 8, !number >> 8, number % 3]
}

#[test]
fn threads_that_add_the_same_quads_while_the_tables_grow_get_the_same_ids() {
    // The index then grows large enough for its rehashing to be shared.
    const COUNT: u32 = 300_000;
    let (mut tree, mut memo) = (Tree::new(), Memo::default());
    let team = Team::new(Tables::new(&mut tree, &mut memo, 1, false).unwrap(), THREADS);
    let finished = AtomicUsize::new(0);
    let add_all = |number: usize| {
        let (mut poll, mut spare) = (|_| Ok(()), 0..0);
        let mut member = team.join(number, (number == 0).then_some(&mut poll));
        let mut ids = vec![0; COUNT as usize];
        assert!(member.synchronise().is_ok());
        // Threads start at four places, so that some race for one slot and some fill others.
        for at in (0..COUNT).map(|at| (at + number as u32 % 4 * COUNT / 4) % COUNT) {
            while spare.is_empty() && !member.tables().places(Table::Quads).refill(&mut spare, 1) {
                assert!(member.grow_tables().is_ok());
            }
            ids[at as usize] = member.tables().quads.add(&quad(at), quad(at).hash(), &mut spare);
            assert!(member.checkpoint(1).is_ok());
        }
        finished.fetch_add(1, Relaxed);
        _ = member.wait(|_| finished.load(Relaxed) == THREADS, 0, &mut Vec::new());
        ids
    };
    let lists = thread::scope(|scope| {
        let threads = Vec::from_iter((0..THREADS).map(|it| scope.spawn(move || add_all(it))));
        Vec::from_iter(threads.into_iter().map(|thread| thread.join().unwrap()))
    });
    drop(team);
    assert!(lists.iter().all(|ids| *ids == lists[0]));
    // The ids that were left unused must not disturb a copy that keeps the ids.
    let mut copy = tree.transformed(Symmetry::IDENTITY).unwrap();
    for (at, &id) in (0..).zip(&lists[0]) {
        assert_eq!((*tree.quad(id), tree.add_quad(quad(at)).unwrap()), (quad(at), id));
        assert_eq!(copy.add_quad(quad(at)).unwrap(), id);
    }
}

#[test]
fn a_reader_never_sees_half_of_a_write_to_the_memo() {
    // With two buckets, entries are pushed along all the time.
    let mut memo = Memo::default();
    let (memo, hits) = (memo.share(1, false).unwrap(), AtomicUsize::new(0));
    let churn = |thread: u32| {
        for number in (0..100_000).map(|at| (at * (thread + 1)) % 11) {
            let (quad, hash) = (quad(number), memo::hash(&quad(number), 1));
            match memo.reader().get(quad, hash) {
                future if memo::is_known(future) => {
                    assert_eq!(future, number);
                    hits.fetch_add(1, Relaxed);
                }
                _ => memo.insert(quad, hash, number),
            }
        }
    };
    thread::scope(|scope| (0..THREADS as u32).for_each(|it| drop(scope.spawn(move || churn(it)))));
    assert!(hits.into_inner() > 1000);
}

#[test]
fn of_threads_that_race_for_a_quad_one_gets_the_claim() {
    let mut memo = Memo::default();
    // With so many buckets, no claim is pushed out.
    let (memo, claims) = (memo.share((1 << 18) - 1, false).unwrap(), AtomicUsize::new(0));
    let claim_all = || {
        let won = (0..10_000).map(quad).filter(|it| memo.try_claim(*it, memo::hash(it, 1)).is_ok());
        claims.fetch_add(won.count(), Relaxed);
    };
    thread::scope(|scope| (0..THREADS).for_each(|_| drop(scope.spawn(claim_all))));
    assert_eq!(claims.into_inner(), 10_000);
}

#[test]
fn a_quad_is_claimed_once_in_a_leap_and_its_tags_stay_apart_as_the_memo_grows() {
    let mut memo = Memo::default();
    let (claimed, known) = (quad(1), quad(2));
    for last_tag in [3, 4, 1023] {
        let memo = memo.share(last_tag, false).unwrap();
        let claim = || memo.try_claim(claimed, memo::hash(&claimed, 3));
        assert_eq!([claim(), claim()], [Ok(()), Err(memo.claim)]);
        for tag in 0..=3 {
            if last_tag == 3 {
                memo.insert(known, memo::hash(&known, tag), tag);
            }
            assert_eq!(memo.try_claim(known, memo::hash(&known, tag)), Err(tag));
        }
        assert!(
            (4..=last_tag)
                .all(|tag| !memo::is_known(memo.reader().get(known, memo::hash(&known, tag))))
        );
    }
}
