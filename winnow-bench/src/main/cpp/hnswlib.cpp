// hnswlib with M 16 and ef_construction 200. The filter is a native functor, so no search calls back into Java.
// The setting is a number of rounds that makes each call of the filter cost more.
#include "driver.h"

#include <hnswlib/hnswlib.h>

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

namespace {

constexpr int M = 16;
constexpr int EF_CONSTRUCTION = 200;

struct Peer {
    std::unique_ptr<hnswlib::SpaceInterface<float>> space;
    std::unique_ptr<hnswlib::HierarchicalNSW<float>> graph;
    std::vector<int16_t> group_of;

    Peer(int dimension, bool unit) {
        if (unit) {
            space = std::make_unique<hnswlib::InnerProductSpace>(dimension);
        } else {
            space = std::make_unique<hnswlib::L2Space>(dimension);
        }
    }
};

struct InGroup final : hnswlib::BaseFilterFunctor {
    const int16_t *group_of;
    int group;
    int rounds;

    InGroup(const int16_t *group_of, int group, int rounds) : group_of(group_of), group(group), rounds(rounds) {}

    // The same chain as in CostlyPredicate.java.
    bool operator()(hnswlib::labeltype id) override {
        uint64_t state = id + 1;
        for (int round = 0; round < rounds; round++) {
            state = (state ^ (state >> 29)) * 0x9E3779B97F4A7C15ULL;
        }
        return (state != 0) & (group_of[id] == group);
    }
};

} // namespace

void *peer_build(const float *vectors, int count, int dimension, bool unit, int threads, const char *) {
    return reporting_failure([&] {
        auto peer = std::make_unique<Peer>(dimension, unit);
        peer->graph = std::make_unique<hnswlib::HierarchicalNSW<float>>(peer->space.get(), count, M, EF_CONSTRUCTION);
        peer->graph->addPoint(vectors, 0);
        std::atomic<int64_t> next{1};
        std::vector<std::thread> workers;
        for (int i = 0; i < threads; i++) {
            workers.emplace_back([&] {
                for (int64_t id = next++; id < count; id = next++) {
                    peer->graph->addPoint(vectors + id * dimension, id);
                }
            });
        }
        for (auto &worker : workers) {
            worker.join();
        }
        return peer.release();
    });
}

bool peer_save(void *index, const char *path) {
    return reporting_failure([&] {
        static_cast<Peer *>(index)->graph->saveIndex(path);
        return true;
    });
}

void *peer_load(const char *path, int dimension, bool unit) {
    return reporting_failure([&] {
        auto peer = std::make_unique<Peer>(dimension, unit);
        peer->graph = std::make_unique<hnswlib::HierarchicalNSW<float>>(peer->space.get(), std::string(path));
        return peer.release();
    });
}

void peer_select(void *index, const int16_t *group_of, int groups) {
    auto *peer = static_cast<Peer *>(index);
    peer->group_of.assign(group_of, group_of + (groups > 1 ? peer->graph->getCurrentElementCount() : 0));
}

int peer_search(void *index, const float *query, int k, int window, int group, int rounds, int64_t *ids) {
    auto *peer = static_cast<Peer *>(index);
    InGroup filter(peer->group_of.data(), group, rounds);
    peer->graph->setEf(window);
    auto farthest_first = peer->graph->searchKnn(query, k, peer->group_of.empty() ? nullptr : &filter);
    int found = static_cast<int>(farthest_first.size());
    for (int rank = found - 1; rank >= 0; rank--, farthest_first.pop()) {
        ids[rank] = static_cast<int64_t>(farthest_first.top().second);
    }
    return found;
}

void peer_free(void *index) { delete static_cast<Peer *>(index); }
