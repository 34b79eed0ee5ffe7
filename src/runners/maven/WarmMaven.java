import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.maven.Maven;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.exception.DefaultExceptionHandler;
import org.apache.maven.exception.ExceptionSummary;
import org.apache.maven.execution.DefaultMavenExecutionRequest;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.artifact.ProjectArtifactsCache;
import org.codehaus.plexus.PlexusContainer;
import org.codehaus.plexus.classworlds.realm.ClassRealm;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.DefaultRepositoryCache;

/**
 * An extension that keeps Maven running after the build that its command line asks for. It then reads one job a line
 * from standard input, with tabs between the words, and ends each with a line of its own: see process.ts.
 *
 * It is compiled on the user's machine, against the project's own Maven, as Java 8.
 */
public class WarmMaven extends AbstractEventSpy {
  /** These keep nothing from one build for the next. Others may run the project's code in this JVM. */
  private static final List<String> STATELESS_PLUGINS = Arrays.asList(
      "maven-resources-plugin", "maven-compiler-plugin", "maven-surefire-plugin", "maven-enforcer-plugin",
      "maven-clean-plugin", "maven-dependency-plugin", "maven-toolchains-plugin", "maven-remote-resources-plugin",
      "maven-antrun-plugin", "maven-jar-plugin", "maven-bundle-plugin", "build-helper-maven-plugin",
      "buildnumber-maven-plugin", "flatten-maven-plugin", "animal-sniffer-maven-plugin",
      // tdd tells the rest to skip their work.
      "maven-checkstyle-plugin", "spotless-maven-plugin", "maven-pmd-plugin", "spotbugs-maven-plugin",
      "apache-rat-plugin", "license-maven-plugin", "jacoco-maven-plugin", "maven-javadoc-plugin",
      "maven-source-plugin");
  /** Plugins were written for one build, and may leak memory with each. */
  private static final int MOST_BUILDS = 200;
  private static final String FORK_OPTIONS = "maven.surefire.debug";

  private PlexusContainer container;
  private ClassLoader jacoco;
  private int builds;
  /** Something may be left of this build that the next would notice. */
  private volatile boolean isSpent;

  @Override
  public void init(Context context) {
    container = (PlexusContainer) context.getData().get("plexus");
  }

  @Override
  public void onEvent(Object event) {
    if (event instanceof DefaultMavenExecutionRequest && builds == 0) serve((DefaultMavenExecutionRequest) event);
    if (event instanceof ExecutionEvent && mayLeaveState((ExecutionEvent) event)) isSpent = true;
  }

  /** It never returns, so Maven does not go on to run the request itself. */
  private void serve(DefaultMavenExecutionRequest request) {
    BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.setIn(new ByteArrayInputStream(new byte[0]));
    // A compiler's crash goes to standard error, and only its place in the log says which step it belongs to.
    System.setErr(System.out);
    // Maven 3.6 to 3.8 would go on using a parent POM as they first read it.
    System.setProperty("maven.defaultProjectBuilder.disableGlobalModelCache", "true");
    try {
      int code = build(request);
      while (true) {
        System.out.print("\n" + System.getProperty("tdd.marker") + " " + code + (isSpent ? " spent\n" : " ready\n"));
        System.out.flush();
        String line = jobs.readLine();
        if (line == null) System.exit(0);
        String[] job = line.split("\t", -1);
        code = job[0].equals("build")
            ? build(retarget(request, job[1], job[2], job[3]))
            : runJacoco(job[1], Arrays.copyOfRange(job, 2, job.length));
      }
    } catch (Throwable error) {
      error.printStackTrace();
      System.exit(1);
    }
  }

  private MavenExecutionRequest retarget(
      DefaultMavenExecutionRequest request, String goal, String modules, String forkOptions) {
    request.setGoals(Arrays.asList(goal));
    request.setSelectedProjects(modules.isEmpty() ? new ArrayList<>() : Arrays.asList(modules.split(",")));
    request.setMakeBehavior(modules.isEmpty() ? null : MavenExecutionRequest.REACTOR_MAKE_UPSTREAM);
    request.getUserProperties().setProperty(FORK_OPTIONS, forkOptions);
    request.getSystemProperties().setProperty(FORK_OPTIONS, forkOptions);
    request.setOffline(true);
    request.setStartTime(new Date());
    request.setRepositoryCache(new DefaultRepositoryCache());
    request.setProjectBuildingConfiguration(null);
    request.getData().clear();
    return request;
  }

  private int build(MavenExecutionRequest request) throws Exception {
    Properties user = (Properties) request.getUserProperties().clone();
    Properties system = (Properties) request.getSystemProperties().clone();
    Properties ofJvm = (Properties) System.getProperties().clone();
    Set<String> processes = processesInGroup();
    builds++;
    forgetDependencies();

    List<Throwable> errors = container.lookup(Maven.class).execute(request).getExceptions();
    for (Throwable error : errors) print(new DefaultExceptionHandler().handleException(error));

    request.setUserProperties(user);
    request.setSystemProperties(system);
    System.setProperties(ofJvm);
    boolean hasCrashed = errors.stream().anyMatch(error -> !(error.getCause() instanceof MojoFailureException));
    boolean leftProcess = !processes.containsAll(processesInGroup());
    if (hasCrashed || leftProcess || builds >= MOST_BUILDS) isSpent = true;
    return errors.isEmpty() ? 0 : 1;
  }

  /** The POMs may have changed. Maven's other caches are keyed by all that their entries depend on. */
  private void forgetDependencies() throws Exception {
    container.lookup(ProjectArtifactsCache.class).flush();
    // Surefire remembers which release of JUnit's launcher suited the first project that it saw.
    for (ClassRealm plugin : container.getContainerRealm().getWorld().getRealms()) {
      Class<?> cache = plugin.loadClassFromSelf("org.apache.maven.plugin.surefire.ClasspathCache");
      for (Field field : cache == null ? new Field[0] : cache.getDeclaredFields()) {
        field.setAccessible(true);
        Object value = Modifier.isStatic(field.getModifiers()) ? field.get(null) : null;
        if (value instanceof Map) ((Map<?, ?>) value).clear();
      }
    }
  }

  private static void print(ExceptionSummary summary) {
    for (String line : summary.getMessage().split("\\R")) System.out.println("[ERROR] " + line);
    summary.getChildren().forEach(WarmMaven::print);
  }

  private int runJacoco(String jar, String[] args) throws Exception {
    if (jacoco == null) jacoco = new URLClassLoader(new URL[] {new File(jar).toURI().toURL()});
    // Its `main` would end the JVM.
    Class<?> main = jacoco.loadClass("org.jacoco.cli.internal.Main");
    Constructor<?> create = main.getDeclaredConstructor(String[].class);
    create.setAccessible(true);
    Method execute = main.getMethod("execute", PrintWriter.class, PrintWriter.class);
    PrintWriter out = new PrintWriter(System.out, true);
    try {
      return (Integer) execute.invoke(create.newInstance((Object) args), out, out);
    } catch (InvocationTargetException unreadable) {
      return 1;
    }
  }

  private static boolean mayLeaveState(ExecutionEvent event) {
    if (event.getType() != ExecutionEvent.Type.MojoStarted) return false;
    if (usesOwnModule(event)) return true;
    String plugin = event.getMojoExecution().getArtifactId();
    if (!plugin.equals("maven-surefire-plugin")) return !STATELESS_PLUGINS.contains(plugin);
    // With these, the tests run in this JVM.
    return setting(event, "forkCount").matches("[0.]+C?") || setting(event, "forkMode").matches("(?i)never|none");
  }

  /** Maven loads a plugin's classes once, so it would miss an edit to those that the project gives it. */
  private static boolean usesOwnModule(ExecutionEvent event) {
    Set<String> modules = new HashSet<>();
    event.getSession().getAllProjects().forEach(project -> modules.add(project.getArtifactId()));
    return event.getMojoExecution().getPlugin().getDependencies().stream()
        .anyMatch(dependency -> modules.contains(dependency.getArtifactId()));
  }

  /** What the running plugin was given for a parameter, by the POM or by a property. */
  private static String setting(ExecutionEvent event, String name) {
    MojoExecution mojo = event.getMojoExecution();
    Xpp3Dom given = mojo.getConfiguration().getChild(name);
    if (given == null) return "";
    try {
      Object value = new PluginParameterExpressionEvaluator(event.getSession(), mojo).evaluate(given.getValue());
      return String.valueOf(value).trim();
    } catch (ExpressionEvaluationException reportedByMaven) {
      return "";
    }
  }

  /** A test may leave a server running, which only the end of this process would stop. Empty where there is no /proc. */
  private static Set<String> processesInGroup() {
    Set<String> found = new HashSet<>();
    String[] names = new File("/proc").list((folder, name) -> name.matches("\\d+"));
    String own = groupOf("self");
    for (String name : names == null ? new String[0] : names) if (groupOf(name).equals(own)) found.add(name);
    return found;
  }

  private static String groupOf(String process) {
    try {
      String stat = new String(Files.readAllBytes(new File("/proc/" + process + "/stat").toPath()));
      // After the name, in brackets, come the state, the parent and the group.
      return stat.substring(stat.lastIndexOf(')') + 2).split(" ")[2];
    } catch (IOException ended) {
      return "ended";
    }
  }
}
