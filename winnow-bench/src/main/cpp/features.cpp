// Makes the calls of `bench features` through winnow.h, or through the C++ runtime. DriverCaller.java describes the
// lines that it reads.
#include <svs/runtime/dynamic_vamana_index.h>
#include <winnow.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <memory>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

namespace runtime = svs::runtime;
using Value = winnow_value_t;
using Job = std::function<size_t()>;

// The words of a line, and the memory of the values that were made of them.
class Line {
  public:
    explicit Line(const std::string &text) : words_(text) {}

    const std::string &word() {
        std::getline(words_, strings_.emplace_back(), '\t');
        return strings_.back();
    }

    size_t number() { return std::stoul(word()); }

    Value value(const char *name = nullptr) {
        std::string type = word();
        if (type == "integer") return winnow_integer(name, std::stol(word()));
        if (type == "real") return winnow_real(name, std::stod(word()));
        if (type == "string") return winnow_string(name, word().c_str());
        size_t count = number();
        if (type == "floats") {
            auto &floats = floats_.emplace_back(count * number());
            for (float &component : floats) words_ >> component;
            words_.ignore();
            return winnow_array(name, WINNOW_FLOATS, floats.data(), floats.size());
        }
        std::vector<Value> items(count);
        for (Value &item : items) item = value(type == "record" ? word().c_str() : nullptr);
        return of(name, type == "record" ? WINNOW_RECORD : WINNOW_LIST, items);
    }

    Value of(const char *name, winnow_type_t type, const std::vector<Value> &items) {
        return winnow_array(name, type, items_.emplace_back(items).data(), items.size());
    }

    // Returns a record without some fields, and with others.
    Value edit(const Value &record, std::vector<std::string> removed, std::vector<Value> added = {}) {
        std::copy_if(record.as.items, record.as.items + record.count, std::back_inserter(added),
                     [&](const Value &field) { return std::ranges::count(removed, field.name) == 0; });
        return of(nullptr, WINNOW_RECORD, added);
    }

  private:
    std::istringstream words_;
    std::deque<std::string> strings_;
    std::deque<std::vector<float>> floats_;
    std::deque<std::vector<Value>> items_;
};

const Value &field(const Value &record, const char *name) { return *winnow_field(&record, name); }
bool has(const Value &record, const char *name) { return field(record, name).type != WINNOW_NULL; }
const Value &queries(const Value &call) { return field(call, has(call, "vector") ? "vector" : "vectors"); }

constexpr size_t DIMENSION = 128;

struct Interface {
    virtual void open(const std::string &path) = 0;
    // Returns an empty job if there is no such call.
    virtual Job prepare(const std::string &verb, Value call, Line &line) = 0;
    virtual ~Interface() = default;
};

class Library : public Interface {
  public:
    void open(const std::string &path) override {
        if (index_) winnow_close(index_, error_);
        directory_ = path;
        index_ = ok(winnow_open(path.c_str(), nullptr, error_));
    }

    Job prepare(const std::string &verb, Value call, Line &line) override {
        if (verb == "SEARCH") return search(call, line.edit(call, {"vector", "vectors", "k"}));
        if (verb == "QUERY") return [=, this] { return length(winnow_query(index_, &call, error_), "hits"); };
        if (verb == "PAGES") return pages(call, line.edit(call, {"pages", "size"}));
        if (verb == "COUNT") return [=, this] { return count(index_, &call); };
        if (verb == "GET") return [=, this] { return length(winnow_get(index_, &call, error_), nullptr); };
        if (verb == "LIST") return [=, this] { return length(winnow_list(index_, &call, error_), "documents"); };
        if (verb == "FACETS") return [=, this] { return length(winnow_facets(index_, &call, error_), "count"); };
        if (verb == "EXPORT") return [this] { return read_all(); };
        if (verb == "OPEN") return [this] { return count_on_opening(); };
        return write(verb == "PUT", call, line);
    }

  private:
    winnow_error_h error_ = winnow_error_create();
    winnow_index_h index_ = nullptr;
    std::string directory_;

    template <typename T> T ok(T result) {
        if (!result) throw std::runtime_error(winnow_error_message(error_));
        return result;
    }

    size_t length(Value *answer, const char *name) {
        const Value &part = name ? field(*ok(answer), name) : *ok(answer);
        size_t result = part.type == WINNOW_INTEGER ? part.as.integer : part.count;
        winnow_free(answer);
        return result;
    }

    size_t count(winnow_index_h index, const Value *options) {
        size_t result = 0;
        ok(winnow_count(index, options, &result, error_));
        return result;
    }

    Job search(Value call, Value options) {
        Value rows = queries(call);
        size_t k = field(call, "k").as.integer, n = has(call, "vector") ? 1 : rows.count / DIMENSION;
        return [=, this, ids = std::vector<int64_t>(n * k), distances = std::vector<float>(n * k),
                found = std::vector<size_t>(n)]() mutable {
            ok(winnow_search(index_, rows.as.floats, n, rows.count / n, k, &options, ids.data(), distances.data(),
                             found.data(), error_));
            return std::reduce(found.begin(), found.end());
        };
    }

    Job pages(Value call, Value options) {
        return [=, this] {
            winnow_cursor_h cursor = ok(winnow_cursor_open(index_, &options, error_));
            size_t hits = 0;
            for (int64_t page = 0; page < field(call, "pages").as.integer; page++) {
                hits += length(winnow_cursor_next(cursor, field(call, "size").as.integer, error_), "hits");
            }
            winnow_cursor_close(cursor);
            return hits;
        };
    }

    size_t read_all() {
        const char *parts[] = {"attributes", "texts", "vector"};
        size_t documents = 0;
        std::string token;
        do {
            Value fields[] = {winnow_integer("size", 1000), winnow_array("include", WINNOW_STRINGS, parts, 3),
                              winnow_string("after", token.empty() ? nullptr : token.c_str())};
            Value options = winnow_array(nullptr, WINNOW_RECORD, fields, 3);
            Value *page = ok(winnow_list(index_, &options, error_));
            token = has(*page, "next_token") ? field(*page, "next_token").as.string : "";
            documents += length(page, "documents");
        } while (!token.empty());
        return documents;
    }

    size_t count_on_opening() {
        Value mode = winnow_string("mode", "read"), options = winnow_array(nullptr, WINNOW_RECORD, &mode, 1);
        winnow_index_h index = ok(winnow_open(directory_.c_str(), &options, error_));
        size_t size = count(index, nullptr);
        winnow_close(index, error_);
        return size;
    }

    Job write(bool is_put, Value call, Line &line) {
        size_t rows = std::max<size_t>(1, field(call, "keys").count);
        Value records = line.of("attributes", WINNOW_LIST, std::vector<Value>(rows, field(call, "attributes")));
        Value columns = is_put ? line.edit(call, {"attributes", "where", "params"}, {records})
                               : line.edit(call, {"attributes"}, {records});
        Value deleted = line.edit(call, {"attributes", "keys", "vectors", "texts"});
        return [=, this] {
            winnow_batch_h batch = ok(winnow_batch_create(index_, error_));
            size_t changed = 0;
            if (is_put && deleted.count > 0) ok(winnow_batch_delete(batch, &deleted, error_));
            ok((is_put ? winnow_batch_put : winnow_batch_patch)(batch, rows, &columns, error_));
            ok(winnow_batch_commit(batch, &changed, error_));
            winnow_batch_free(batch);
            return is_put ? rows : changed;
        };
    }
};

// SVS's runtime has vectors and ids only, so its filter is a callback on a list of ids.
class Runtime : public Interface {
  public:
    void open(const std::string &path) override {
        if (index_) runtime::DynamicVamanaIndex::destroy(index_);
        std::vector<float> rows(std::filesystem::file_size(path) / sizeof(float));
        std::ifstream(path, std::ios::binary).read(reinterpret_cast<char *>(rows.data()), rows.size() * sizeof(float));
        std::vector<size_t> ids(rows.size() / DIMENSION);
        std::iota(ids.begin(), ids.end(), 0);
        ok(runtime::DynamicVamanaIndex::build(&index_, DIMENSION, runtime::MetricType::L2, runtime::StorageKind::FP32));
        ok(index_->add(ids.size(), ids.data(), rows.data()));
    }

    Job prepare(const std::string &verb, Value call, Line &) override {
        bool is_by_ids = has(call, "where") && std::string(field(call, "where").as.string) == "id() IN ?";
        if (verb != "SEARCH" || has(call, "on") || (has(call, "where") && !is_by_ids)) return {};
        auto filter = is_by_ids ? std::make_shared<Ids>(field(call, "params").as.items[0]) : nullptr;
        Value rows = queries(call);
        size_t k = field(call, "k").as.integer, n = rows.count / DIMENSION;
        return [=, this, ids = std::vector<size_t>(n * k), distances = std::vector<float>(n * k)]() mutable {
            ok(index_->search(n, rows.as.floats, k, distances.data(), ids.data(), nullptr, filter.get()));
            return size_t(std::ranges::count_if(ids, runtime::is_specified<size_t>));
        };
    }

  private:
    struct Ids : runtime::IDFilter {
        std::vector<bool> members;

        explicit Ids(const Value &list) : members(list.as.items[list.count - 1].as.integer + 1) {
            for (size_t i = 0; i < list.count; i++) members[list.as.items[i].as.integer] = true;
        }

        bool is_member(size_t id) const override { return id < members.size() && members[id]; }
    };

    runtime::DynamicVamanaIndex *index_ = nullptr;

    static void ok(const runtime::Status &status) {
        if (!status.ok()) throw std::runtime_error(status.message());
    }
};

} // namespace

int main(int, char **arguments) {
    Library library;
    Runtime cpp;
    Interface &through = std::string(arguments[1]) == "runtime" ? static_cast<Interface &>(cpp) : library;
    std::unique_ptr<Line> prepared;
    std::vector<Job> jobs;
    for (std::string text; std::getline(std::cin, text);) {
        auto line = std::make_unique<Line>(text);
        std::string command = line->word();
        size_t answer = 0;
        if (command == "open") {
            through.open(line->word());
        } else if (command == "prepare") {
            std::string verb = line->word();
            jobs.resize(line->number());
            for (Job &job : jobs) job = through.prepare(verb, line->value(), *line);
            answer = jobs[0] != nullptr;
            prepared = std::move(line);
        } else {
            size_t first = line->number(), end = first + line->number();
            for (size_t turn = first; turn < end; turn++) answer += jobs[turn % jobs.size()]();
        }
        std::cout << answer << std::endl;
    }
}
