import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;

/**
 * Rewrites the Java 5 classes of the jar that is named as Java 8 classes, which adds stack maps and changes no code. The
 * start-up cache leaves out older classes, and loading picocli's from its jar takes longer than a search.
 */
void main(String[] arguments) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
            Stream<Path> files = Files.walk(jar.getPath("/"));
            var loader = new URLClassLoader(new URL[] {Path.of(arguments[0]).toUri().toURL()})) {
        ClassFile classFiles = ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader)));
        ClassTransform upgrade = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                .andThen((builder, element) -> builder.with(
                        element instanceof ClassFileVersion
                                ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                                : element));
        for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
            ClassModel old = classFiles.parse(file);
            if (old.majorVersion() < ClassFile.JAVA_6_VERSION) {
                Files.write(file, classFiles.transformClass(old, upgrade));
            }
        }
        Files.writeString(jar.getPath("META-INF/CHANGES"), "Winnow's build rewrote these classes for Java 8.\n");
    }
}
