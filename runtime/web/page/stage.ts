// The picture: the table, its light, the camera, and a mesh for each thing.
import {
    AdditiveBlending,
    CircleGeometry,
    Color,
    Group,
    LatheGeometry,
    MathUtils,
    Mesh,
    MeshBasicMaterial,
    MeshStandardMaterial,
    NeutralToneMapping,
    PerspectiveCamera,
    PlaneGeometry,
    PMREMGenerator,
    RingGeometry,
    Scene,
    SpotLight,
    Vector2,
    Vector3,
    WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

import { context2d, element, newCanvas } from './dom.js';
import type { Kind } from './kind.js';
import { felt, stone, wood } from './textures.js';
import { type Surface, table, type Thing } from './world.js';

const rippleSeconds = 0.8;
const surfaceLooks = { wood: [wood, 0.5], stone: [stone, 0.3], felt: [felt, 1] } as const;

/** The raised edge, rounded over, with the grain of the top running through it. */
function rimGeometry(): LatheGeometry {
    const { radius, thickness, rimWidth, rimHeight } = table;
    const half = rimWidth / 2;
    const arc = Array.from({ length: 11 }, (_, i) => {
        const angle = (Math.PI * i) / 10;
        return new Vector2(
            radius - half + half * Math.cos(angle),
            rimHeight - 0.6 * half * (1 - Math.sin(angle)),
        );
    });
    const below = [
        new Vector2(radius - 0.03, -thickness),
        new Vector2(radius - 0.004, -thickness),
        new Vector2(radius, 0.006 - thickness),
    ];
    const geometry = new LatheGeometry(
        [...below, ...arc, new Vector2(radius - rimWidth, 0.003), new Vector2(radius - rimWidth - 0.003, 0)],
        160,
    );
    const position = geometry.getAttribute('position');
    const uv = geometry.getAttribute('uv');
    for (let i = 0; i < uv.count; ++i)
        uv.setXY(i, Math.abs(2 * uv.getX(i) - 1), 0.46 + 0.1 * uv.getY(i) + position.getY(i));
    return geometry;
}

/** What glazes and metals reflect: a dim, warm room with three soft boxes, and the table beneath. */
function studio(): Scene {
    const scene = new Scene();
    scene.background = new Color(0.15, 0.145, 0.145);
    const panel = (width: number, height: number, at: Vector3, color: Color): void => {
        const mesh = new Mesh(new PlaneGeometry(width, height), new MeshBasicMaterial({ color }));
        mesh.position.copy(at);
        mesh.lookAt(0, 0, 0);
        scene.add(mesh);
    };
    panel(2.6, 2, new Vector3(-2.4, 3.6, 1.2), new Color(5, 4.5, 3.8));
    panel(0.9, 3.4, new Vector3(3.6, 1.6, -0.6), new Color(3.4, 3.9, 4.6));
    panel(3.4, 1.6, new Vector3(0.6, 1.6, 4), new Color(1.5, 1.35, 1.2));
    panel(5, 5, new Vector3(0, -1, 0), new Color(0.24, 0.16, 0.11));
    return scene;
}

export class Stage {
    readonly canvas = element('#view', HTMLCanvasElement);
    readonly camera = new PerspectiveCamera(28, 1, 0.05, 20);
    readonly controls: OrbitControls;
    readonly meshes = new Map<Thing, Mesh>();
    readonly top = new Mesh(
        new CircleGeometry(table.radius - table.rimWidth, 96).rotateX(-Math.PI / 2),
        new MeshStandardMaterial(),
    );

    private readonly renderer: WebGLRenderer;
    private readonly scene = new Scene();
    private readonly content = new Group();
    private readonly surfaces = new Map<Surface, MeshStandardMaterial>();
    private readonly rippleShape = new RingGeometry(0.975, 1, 64).rotateX(-Math.PI / 2);
    private readonly ripples: { mesh: Mesh<RingGeometry, MeshBasicMaterial>; age: number; size: number }[] =
        [];
    private stale = true;
    private sharpness = 2; // the most pixels to one of the page's
    private slowFrames = 0;

    constructor() {
        try {
            this.renderer = new WebGLRenderer({ canvas: this.canvas, antialias: true, alpha: true });
        } catch (cause) {
            throw new Error(
                'this browser gives no WebGL 2. Turn on its graphics acceleration, or try another.',
                { cause },
            );
        }
        this.renderer.toneMapping = NeutralToneMapping;
        this.renderer.toneMappingExposure = 1.2;
        this.renderer.shadowMap.enabled = true;
        this.light();

        this.setSurface('wood');
        const rim = new Mesh(rimGeometry(), this.top.material.clone());
        rim.material.color.setScalar(0.85);
        this.top.receiveShadow = rim.receiveShadow = rim.castShadow = true;
        this.scene.add(this.content.add(this.top, rim));

        this.camera.position.setFromSphericalCoords(1.5, innerWidth < innerHeight ? 0.8 : 1.06, 0.35);
        this.controls = Object.assign(new OrbitControls(this.camera, this.canvas), {
            enableDamping: true,
            enablePan: false,
            minDistance: 0.6,
            maxDistance: 2.2,
            maxPolarAngle: 1.42,
            rotateSpeed: 0.6,
        });
        this.controls.target.set(0, -0.01, 0);
        this.controls.addEventListener('change', () => (this.stale = true));
        this.canvas.addEventListener('webglcontextrestored', () => (this.stale = true));
        new ResizeObserver(() => {
            this.fit();
        }).observe(this.canvas);
    }

    setSurface(surface: Surface): void {
        const [paint, roughness] = surfaceLooks[surface];
        this.top.material =
            this.surfaces.get(surface) ?? new MeshStandardMaterial({ map: paint(), roughness });
        this.surfaces.set(surface, this.top.material);
        this.stale = true;
    }

    /** A ring of light that spreads over the table from an impact. */
    ripple({ x, z }: Vector3, speed: number): void {
        if (this.ripples.length >= 10) return;
        const look = new MeshBasicMaterial({
            color: '#ffd9a0',
            transparent: true,
            blending: AdditiveBlending,
            depthWrite: false,
        });
        const mesh = new Mesh(this.rippleShape, look);
        mesh.position.set(x, 0.0006, z);
        this.content.add(mesh);
        this.ripples.push({ mesh, age: 0, size: Math.min(0.04 + 0.06 * speed, 0.16) });
    }

    /** A kind's picture, for its button. */
    portrait({ mesh, solid }: Kind): HTMLCanvasElement {
        const size = 168;
        const camera = new PerspectiveCamera(20, 1, 0.01, 20);
        const middle = solid.bounds.getCenter(new Vector3());
        const extent = solid.bounds.getSize(new Vector3());
        const reach = Math.hypot(Math.max(extent.x, extent.z), extent.y) * (solid.radius < 0.025 ? 4.2 : 3.1);
        camera.position.setFromSphericalCoords(reach, extent.y < extent.x / 4 ? 0.85 : 1.15, 0.5).add(middle);
        camera.lookAt(middle);

        this.content.visible = false;
        this.scene.add(mesh);
        this.renderer.setDrawingBufferSize(size, size, 1);
        this.renderer.render(this.scene, camera);
        const picture = newCanvas(size);
        context2d(picture).drawImage(this.canvas, 0, 0);
        this.scene.remove(mesh);
        this.content.visible = true;
        return picture;
    }

    /** Sizes the picture, and frames the table in the part of it that the controls leave free. */
    fit(): void {
        const { clientWidth: width, clientHeight: height } = this.canvas;
        if (width === 0 || height === 0) return;
        const footer = element('footer', HTMLElement).getBoundingClientRect();
        const beside = footer.left > width / 3 && footer.right > width - 1;
        const free = {
            width: beside ? footer.left : width,
            top: width < 600 ? 170 : 0.12 * height,
            bottom: beside ? height : footer.top + 20,
        };
        // A phone's screen is filled, at the cost of the table's two edges.
        const span = Math.min(free.width * (width < height ? 1.06 : 0.92), (free.bottom - free.top) * 1.52);
        const pixelsPerRadian = (span / (2 * table.radius)) * 1.45;
        this.camera.fov = MathUtils.radToDeg(2 * Math.atan(height / 2 / pixelsPerRadian));
        this.camera.aspect = width / height;
        this.camera.setViewOffset(
            width,
            height,
            (width - free.width) / 2,
            (height - free.top - free.bottom) / 2,
            width,
            height,
        );
        this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, this.sharpness));
        this.stale = true;
    }

    /** Draws only if something has changed, which spares a battery. */
    draw(things: readonly Thing[], moving: boolean, seconds: number): void {
        if (moving) this.keepPace(seconds);
        this.controls.update();
        this.follow(things);
        this.spreadRipples(seconds);
        if (this.stale || moving) this.renderer.render(this.scene, this.camera);
        this.stale = false;
    }

    /** A second or so of slow frames makes the picture coarser. */
    private keepPace(seconds: number): void {
        this.slowFrames = Math.max(0, this.slowFrames + (seconds > 1 / 25 ? 1 : -1));
        if (this.slowFrames < 25 || this.sharpness === 1) return;
        this.slowFrames = 0;
        this.sharpness -= 0.5;
        this.fit();
    }

    private light(): void {
        this.scene.environment = new PMREMGenerator(this.renderer).fromScene(studio(), 0, 0.1, 100, {
            size: 128,
        }).texture;
        const lamp = new SpotLight('#fff6ea', 4.6, 0, 0.37, 1);
        lamp.position.set(-0.65, 1.25, 0.3);
        lamp.castShadow = true;
        Object.assign(lamp.shadow, { radius: 3.5, bias: -0.0004, normalBias: 0.002 });
        lamp.shadow.mapSize.setScalar(1024);
        Object.assign(lamp.shadow.camera, { near: 0.6, far: 2.5 });
        this.scene.add(lamp);
    }

    private follow(things: readonly Thing[]): void {
        for (const [thing, mesh] of this.meshes) {
            if (things.includes(thing)) continue;
            this.content.remove(mesh);
            this.meshes.delete(thing);
            this.stale = true;
        }
        for (const thing of things) {
            let mesh = this.meshes.get(thing);
            if (!mesh) {
                mesh = thing.kind.mesh.clone();
                mesh.castShadow = mesh.receiveShadow = true;
                this.meshes.set(thing, mesh);
                this.content.add(mesh);
            }
            mesh.position.copy(thing.rigid.translation());
            const { x, y, z, w } = thing.rigid.rotation();
            mesh.quaternion.set(x, y, z, w);
        }
    }

    private spreadRipples(seconds: number): void {
        for (const ripple of [...this.ripples]) {
            const { mesh, size } = ripple;
            const left = Math.max(0, 1 - (ripple.age += seconds) / rippleSeconds);
            const room = table.radius - table.rimWidth - mesh.position.length();
            mesh.scale.setScalar(Math.max(1e-3, Math.min(size, room)) * (1.02 - left ** 3));
            mesh.material.opacity = 0.4 * left ** 2;
            this.stale = true;
            if (left > 0) continue;
            this.content.remove(mesh);
            this.ripples.splice(this.ripples.indexOf(ripple), 1);
        }
    }
}
