// SVS's C++ runtime bindings against brute force. It is silent unless a check fails.
// It takes the checkout, and may be told for how many rounds to fuzz the loaders.
#include <svs/runtime/dynamic_ivf_index.h>
#include <svs/runtime/dynamic_vamana_index.h>
#include <svs/runtime/flat_index.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <numeric>
#include <random>
#include <sstream>
#include <vector>

SVS_RUNTIME_CREATE_API_ALIAS(api, v0);
using namespace api;
using enum StorageKind;
using enum MetricType;

static void check(bool holds, int line, const char *what) {
    if (!holds) std::printf("line %d: %s\n", line, what), std::exit(1);
}

static void expect(ErrorCode code, const Status &status, int line) {
    check(status.code == code && status.ok() == !*status.message(), line, status.message());
}

#define CHECK(...) check(__VA_ARGS__, __LINE__, #__VA_ARGS__)
#define OK(...) expect(ErrorCode::SUCCESS, __VA_ARGS__, __LINE__)
#define FAILS(code, ...) expect(ErrorCode::code, __VA_ARGS__, __LINE__)

// A program that was built on SVS's own headers depends on these sizes, and on the order of virtual functions.
static_assert(sizeof(Status) == 16 && sizeof(OptionalBool) == 1 && sizeof(SearchResultsStorage) == 32);
static_assert(sizeof(VamanaIndex::BuildParams) == 48 && sizeof(VamanaIndex::SearchParams) == 40);
static_assert(sizeof(IVFIndex::BuildParams) == 48 && sizeof(IVFIndex::SearchParams) == 24);

template <typename Member> static size_t slot_of(Member member) {
    size_t offset_plus_one;
    std::memcpy(&offset_plus_one, &member, sizeof offset_plus_one);
    return offset_plus_one / sizeof(void *);
}

constexpr size_t DIM = 16, COUNT = 3000, FEW = 200, K = 10, NONE = Unspecify<size_t>();
static std::vector<float> rows(COUNT * DIM);
static std::vector<size_t> ids(COUNT);

static const float *row(size_t number) { return &rows[number * DIM]; }

static float squared(size_t a, size_t b) {
    return std::inner_product(row(a), row(a) + DIM, row(b), 0.f, std::plus(),
                              [](float x, float y) { return (x - y) * (x - y); });
}

struct Every : IDFilter {
    size_t step, throws_at;
    explicit Every(size_t every, size_t bad = NONE) : step(every), throws_at(bad) {}
    bool is_member(size_t id) const override {
        return id == throws_at ? throw std::runtime_error("bad id") : id % step == 0;
    }
};

struct Rows : ResultsAllocator {
    mutable std::vector<size_t> counts, labels;
    mutable std::vector<float> distances;
    SearchResultsStorage allocate(std::span<size_t> wanted) const override {
        counts.assign(wanted.begin(), wanted.end());
        labels.resize(std::accumulate(wanted.begin(), wanted.end(), size_t{0}));
        distances.resize(labels.size());
        return {labels, distances};
    }
};

template <typename Index> static size_t nearest(const Index *index, const float *query) {
    float distance;
    size_t label;
    OK(index->search(1, query, 1, &distance, &label));
    return label;
}

// Returns the recall among the multiples of a step, having checked that each row is as full as it can be.
template <typename Index, typename Params> static double recall(const Index *index, size_t step, Params params) {
    constexpr size_t QUERIES = 20;
    float distances[QUERIES * K];
    size_t labels[QUERIES * K], right = 0, full = std::min(K, (COUNT + step - 1) / step);
    Every filter(step);
    OK(index->search(QUERIES, row(0), K, distances, labels, &params, &filter));
    for (size_t i = 0; i < QUERIES * K; i++) {
        CHECK(i % K < full ? labels[i] % step == 0 : labels[i] == NONE && !is_specified(distances[i]));
        size_t nearer = 0;
        for (size_t id = 0; id < COUNT && i % K < full; id += step)
            nearer += squared(i / K, id) < squared(i / K, labels[i]);
        right += i % K < full && nearer < K;
    }
    return double(right) / (QUERIES * full);
}

// Saves in the middle of other bytes, as Faiss does.
template <typename Index, typename Load> static void reload(Index *&index, Load load) {
    std::stringstream stream;
    OK(index->save(stream));
    stream << "after";
    OK(Index::destroy(index));
    std::string whole = stream.str(), rest;
    std::istringstream cut(whole.substr(0, whole.size() - 6)), other("some other bytes, of another program");
    FAILS(RUNTIME_ERROR, load(&index, cut));
    FAILS(RUNTIME_ERROR, load(&index, other));
    CHECK(!index);
    OK(load(&index, stream));
    CHECK(stream >> rest && rest == "after");
}

static void static_vamana() {
    VamanaIndex *index;
    FAILS(INVALID_ARGUMENT, VamanaIndex::build(&index, 0, L2, FP32));
    FAILS(INVALID_ARGUMENT, VamanaIndex::check_storage_kind(StorageKind(10)));
    OK(VamanaIndex::build(&index, DIM, L2, FP32));
    float distance, copy[DIM];
    size_t label = 0;
    FAILS(NOT_INITIALIZED, index->search(1, row(0), 1, &distance, &label));
    CHECK(label == NONE);
    OK(index->add(COUNT, row(0)));
    FAILS(INVALID_ARGUMENT, index->add(1, row(0)));
    FAILS(INVALID_ARGUMENT, index->search(1, row(0), 0, &distance, &label));
    OK(index->search(0, nullptr, 1, nullptr, nullptr));
    for (size_t step : {1, 10, 1000})
        CHECK(recall(index, step, VamanaIndex::SearchParams{.filter_stop = 0.5f}) >= 0.95);
    Every throwing(1000, 7);
    FAILS(RUNTIME_ERROR, index->search(1, row(7), 1, &distance, &label, nullptr, &throwing));

    Rows found;
    FAILS(INVALID_ARGUMENT, index->range_search(2, row(0), 0, found));
    OK(index->range_search(2, row(0), 1, found));
    size_t inside = std::count_if(ids.begin(), ids.end(), [](size_t id) { return squared(1, id) < 1; });
    CHECK(inside > 1 && found.counts[1] <= inside && found.counts[1] >= 0.9 * inside &&
          found.labels[found.counts[0]] == 1);

    reload(index, [](VamanaIndex **out, std::istream &in) { return VamanaIndex::load(out, in, L2, FP32); });
    OK(index->get_distance(5, row(6), &distance));
    OK(index->reconstruct_at(1, &ids[5], copy));
    CHECK(std::abs(distance - squared(5, 6)) < 1e-4f && std::equal(copy, copy + DIM, row(5)));
    FAILS(RUNTIME_ERROR, index->get_distance(COUNT, row(6), &distance));
    OK(index->reset());
    OK(index->add(2, row(10)));
    CHECK(nearest(index, row(11)) == 1);
    OK(VamanaIndex::destroy(index));
}

static void dynamic_vamana(StorageKind kind) {
    DynamicVamanaIndex *index;
    FAILS(INVALID_ARGUMENT, DynamicVamanaIndex::build(&index, DIM, L2, kind, {}, {}, {11}));
    OK(DynamicVamanaIndex::build(&index, DIM, L2, kind, {}, {}, {17}));
    FAILS(NOT_INITIALIZED, index->remove(1, &ids[0]));
    FAILS(NOT_IMPLEMENTED, index->add(1, row(0)));
    OK(index->add(FEW / 2, &ids[0], row(0)));
    OK(index->add(FEW / 2, &ids[FEW / 2], row(FEW / 2)));
    FAILS(RUNTIME_ERROR, index->add(1, &ids[3], row(3)));
    size_t removed;
    FAILS(RUNTIME_ERROR, index->remove_selected(&removed, Every(2, FEW - 1)));
    OK(index->remove_selected(&removed, Every(2)));
    OK(index->remove(2, &ids[2]));
    reload(index,
           [&](DynamicVamanaIndex **out, std::istream &in) { return DynamicVamanaIndex::load(out, in, L2, kind); });
    CHECK(removed == FEW / 2 && index->blocksize_bytes() == 1 << 17);
    CHECK(nearest(index, row(151)) == 151 && nearest(index, row(3)) != 3 && nearest(index, row(4)) != 4);
    OK(DynamicVamanaIndex::destroy(index));
}

static void leanvec() {
    LeanVecTrainingData *training;
    FAILS(INVALID_ARGUMENT, LeanVecTrainingData::build(&training, DIM, FEW, row(0), DIM + 1));
    OK(LeanVecTrainingData::build(&training, DIM, FEW, row(0), 50, row(FEW), 8));
    reload(training, LeanVecTrainingData::load);
    VamanaIndex *fixed;
    DynamicVamanaIndex *changing;
    DynamicIVFIndex *cells;
    FAILS(INVALID_ARGUMENT, VamanaIndexLeanVec::build(&fixed, DIM, L2, FP32, training));
    FAILS(INVALID_ARGUMENT, VamanaIndexLeanVec::build(&fixed, DIM + 1, L2, LeanVec4x8, training));
    OK(VamanaIndexLeanVec::build(&fixed, DIM, L2, LeanVec4x8, training));
    OK(DynamicVamanaIndexLeanVec::build(&changing, DIM, L2, LeanVec8x8, size_t{4}));
    OK(DynamicIVFIndexLeanVec::build(&cells, DIM, L2, LeanVec4x4, FEW, row(0), &ids[1], training));
    OK(LeanVecTrainingData::destroy(training));
    OK(fixed->add(FEW, row(0)));
    OK(changing->add(FEW, &ids[2], row(0)));
    CHECK(nearest(fixed, row(9)) == 9 && nearest(cells, row(9)) == 10 && nearest(changing, row(9)) == 11);
    VamanaIndex::destroy(fixed), DynamicVamanaIndex::destroy(changing), DynamicIVFIndex::destroy(cells);
}

static void flat() {
    FlatIndex *index, *copy;
    OK(FlatIndex::build(&index, DIM, INNER_PRODUCT));
    OK(index->add(COUNT, row(0)));
    FAILS(NOT_IMPLEMENTED, index->add(1, row(0)));
    std::ostringstream out;
    OK(index->save(out));
    std::string bytes = out.str() + "after";
    size_t read;
    OK(FlatIndex::map_to_memory(&copy, bytes.data(), bytes.size(), INNER_PRODUCT, &read));
    CHECK(read == bytes.size() - 5);
    for (size_t query = 0; query < 20; query++) {
        auto product = [&](size_t id) { return std::inner_product(row(id), row(id) + DIM, row(query), 0.0); };
        CHECK(nearest(copy, row(query)) == *std::ranges::max_element(ids, {}, product));
    }
    out.setstate(std::ios::badbit);
    FAILS(RUNTIME_ERROR, index->save(out));
    FlatIndex::destroy(index), FlatIndex::destroy(copy);
    FAILS(RUNTIME_ERROR, FlatIndex::map_to_file(&index, "absent", L2));
}

static void ivf() {
    IVFIndex *index;
    OK(IVFIndex::build(&index, DIM, L2, FP32, COUNT, row(0), {.num_centroids = 50}, 2));
    reload(index, [](IVFIndex **out, std::istream &in) { return IVFIndex::load(out, in, L2, FP32, 3, 2); });
    CHECK(recall(index, 7, IVFIndex::SearchParams{.n_probes = 1}) >= 0.95);
    CHECK(recall(index, 1, IVFIndex::SearchParams{.n_probes = 50}) == 1);
    size_t threads, inside;
    OK(index->get_num_threads(&threads));
    OK(index->get_intra_query_threads(&inside));
    CHECK(threads == 3 && inside == 2);
    FAILS(INVALID_ARGUMENT, index->set_intra_query_threads(0));
    OK(IVFIndex::destroy(index));

    DynamicIVFIndex *changing;
    bool exists;
    OK(DynamicIVFIndex::build(&changing, DIM, L2, LVQ4x8, FEW, row(0), &ids[0]));
    OK(changing->add(1, &ids[FEW], row(FEW)));
    OK(changing->remove(1, &ids[4]));
    OK(changing->consolidate());
    OK(changing->compact());
    OK(changing->has_id(&exists, 4));
    CHECK(!exists && nearest(changing, row(FEW)) == FEW);
    OK(DynamicIVFIndex::destroy(changing));
}

// Changes a few of the first `span` bytes, and now and then cuts the rest short.
static std::istringstream damaged(std::string bytes, size_t span, std::mt19937 &random) {
    constexpr unsigned char TELLING[] = {0, 1, DIM - 1, DIM, DIM + 1, 0x7f, 0x80, 0xff};
    for (size_t edits = 1 + random() % 3; edits > 0; edits--) {
        bytes[random() % span] = char(random() % 2 ? TELLING[random() % sizeof TELLING] : random());
    }
    return std::istringstream(random() % 8 ? bytes : bytes.substr(0, random() % bytes.size()));
}

// Training data and the settings before an index have no checksum. Whatever loads must work, or be refused on use.
static void fuzz_loaders(int rounds) {
    LeanVecTrainingData *training;
    VamanaIndex *index;
    std::ostringstream saved_training, saved_index;
    OK(LeanVecTrainingData::build(&training, DIM, FEW, row(0), 4));
    OK(training->save(saved_training));
    OK(VamanaIndexLeanVec::build(&index, DIM, L2, LeanVec4x8, training));
    OK(index->add(K, row(0)));
    OK(index->save(saved_index));
    VamanaIndex::destroy(index), LeanVecTrainingData::destroy(training);

    auto works = [](const Status &status) { return CHECK(status.code != ErrorCode::UNKNOWN_ERROR), status.ok(); };
    constexpr size_t TRAINING_HEAD = 24, INDEX_HEAD = 88;
    std::mt19937 random(1);
    int used = 0;
    for (int round = 0; round < rounds; round++) {
        auto numbers = damaged(saved_training.str(), round % 2 ? TRAINING_HEAD : saved_training.str().size(), random);
        if (works(LeanVecTrainingData::load(&training, numbers))) {
            if (works(VamanaIndexLeanVec::build(&index, DIM, L2, LeanVec4x8, training))) {
                if (works(index->add(K, row(0)))) CHECK(nearest(index, row(3)) < K), used++;
                VamanaIndex::destroy(index);
            }
            LeanVecTrainingData::destroy(training);
        }
        auto stream = damaged(saved_index.str(), INDEX_HEAD, random);
        if (works(VamanaIndex::load(&index, stream, L2, LeanVec4x8))) {
            CHECK(nearest(index, row(3)) == 3), used++;
            VamanaIndex::destroy(index);
        }
    }
    CHECK(used > 0 && used < 2 * rounds);
}

static void saved_by_svs(const std::string &checkout) {
    std::string path = checkout + "/winnow-svs/src/test/resources/svs-saved/static.stream";
    const float last[] = {81, 100, 20, 43, 68, 95, 23, 54};
    VamanaIndex *index;
    OK(VamanaIndex::map_to_file(&index, path.c_str(), L2, FP32));
    float copy[8];
    OK(index->reconstruct_at(1, &ids[39], copy));
    CHECK(nearest(index, last) == 39 && std::equal(copy, copy + 8, last));
    OK(VamanaIndex::destroy(index));
}

int main(int count, char **arguments) {
    CHECK(count > 1);
    CHECK(slot_of(&VamanaIndex::reconstruct_at) == 7 && slot_of(&VamanaIndex::save) == 8);
    CHECK(slot_of(&DynamicVamanaIndex::blocksize_bytes) == 12 && slot_of(&DynamicIVFIndex::compact) == 13);
    CHECK(slot_of(&FlatIndex::save) == 5 && slot_of(&IVFIndex::save) == 3 && slot_of(&LeanVecTrainingData::save) == 2);
    std::ranges::generate(rows, drand48);
    std::iota(ids.begin(), ids.end(), 0);
    static_vamana();
    for (int kind = 0; kind <= int(LeanVec8x8); kind++) dynamic_vamana(StorageKind(kind));
    leanvec();
    flat();
    ivf();
    saved_by_svs(arguments[1]);
    fuzz_loaders(count > 2 ? std::atoi(arguments[2]) : 40);
}
