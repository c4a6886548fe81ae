package io.winnow.bench.server;

import io.winnow.bench.data.Cache;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Partition;
import io.winnow.bench.measure.Elapsed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.commons.io.file.PathUtils;

/** Another project's server. It takes minutes to load and does not change between runs, so its files are cached. */
public interface PeerStore extends Store {

    /** Copies the server's files to a new folder. */
    void saveTo(Path folder) throws IOException;

    /** Starts the server again on a copy of those files. */
    void restoreFrom(Path folder) throws IOException;

    /** Loads the data, or the files that an earlier load left in a folder. Returns what the real load took. */
    default Elapsed loadOnce(Dataset data, List<Partition> tagged, Path folder) throws IOException {
        Path record = folder.resolve("load.properties");
        Path files = folder.resolve("files");
        Properties load = Cache.read(record);
        if (load.isEmpty()) {
            Elapsed taken = timeLoad(data, tagged);
            load.setProperty("wall", String.valueOf(taken.wallSeconds()));
            load.setProperty("processor", String.valueOf(taken.cpuSeconds()));
            if (Files.exists(files)) {
                PathUtils.deleteDirectory(files);
            }
            saveTo(files);
            Cache.write(record, load);
        }
        restoreFrom(files);
        return new Elapsed(
                Double.parseDouble(load.getProperty("wall")), Double.parseDouble(load.getProperty("processor")));
    }
}
