package io.winnow.valkey.cluster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The cluster as this node sees it.
 *
 * @param held the slots that this node owns or is importing
 * @param partners the nodes that this one is migrating slots to
 */
record Topology(String self, List<Node> nodes, BitSet held, List<String> partners) {
    static final int SLOTS = 16_384;

    // Where a line of CLUSTER NODES has its fields. The others are the address, primary, ping, pong and epoch.
    private static final int ID = 0;
    private static final int FLAGS = 2;
    private static final int LINK = 7;
    private static final int FIRST_SLOT = 8;

    private static final Pattern MOVING = Pattern.compile("\\[(?<slot>\\d+)-(?<direction><|>)-(?<node>\\w+)]");

    /** A node is reachable if it has a link and is not suspected of having failed. */
    record Node(String id, boolean isPrimary, boolean isReachable, BitSet slots) {}

    /** Reads the reply of CLUSTER NODES. */
    static Topology parse(String clusterNodes) {
        String self = "";
        List<Node> nodes = new ArrayList<>();
        var held = new BitSet();
        List<String> partners = new ArrayList<>();
        for (String[] words : clusterNodes
                .lines()
                .map(line -> line.split(" ", -1))
                .filter(words -> words.length >= FIRST_SLOT)
                .toList()) {
            List<String> flags = List.of(words[FLAGS].split(",", -1));
            var slots = new BitSet();
            for (String word : Arrays.copyOfRange(words, FIRST_SLOT, words.length)) {
                Matcher moving = MOVING.matcher(word);
                if (!moving.matches()) {
                    String[] ends = word.split("-", -1);
                    slots.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
                } else if (moving.group("direction").equals("<")) {
                    held.set(Integer.parseInt(moving.group("slot")));
                } else {
                    partners.add(moving.group("node"));
                }
            }
            if (flags.contains("myself")) {
                self = words[ID];
                held.or(slots);
            }
            if (!flags.contains("handshake")) {
                boolean isReachable = words[LINK].equals("connected")
                        && Collections.disjoint(flags, List.of("fail", "fail?", "noaddr"));
                nodes.add(
                        new Node(words[ID], flags.contains("master") || flags.contains("primary"), isReachable, slots));
            }
        }
        return new Topology(self, nodes, held, partners);
    }

    /** Returns the reachable nodes other than this one. */
    Stream<String> peers() {
        return nodes.stream().filter(Node::isReachable).map(Node::id).filter(id -> !id.equals(self));
    }

    /** Returns the held slots as the first of each range and the one after its last. */
    List<Integer> heldRanges() {
        List<Integer> bounds = new ArrayList<>();
        for (int from = held.nextSetBit(0); from >= 0; from = held.nextSetBit(bounds.getLast())) {
            bounds.addAll(List.of(from, held.nextClearBit(from)));
        }
        return bounds;
    }
}
