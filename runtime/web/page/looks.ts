// How things are drawn.
import type { Colour, Shape } from 'tetrachord';
import {
    BufferAttribute,
    BufferGeometry,
    CanvasTexture,
    Color,
    DoubleSide,
    type Material,
    Mesh,
    MeshPhysicalMaterial,
    RepeatWrapping,
    SRGBColorSpace,
    type Texture,
} from 'three';
import { TGALoader } from 'three/addons/loaders/TGALoader.js';

import { context2d, newCanvas } from './dom.js';

export function glaze(map: Texture): Material {
    return new MeshPhysicalMaterial({
        map,
        roughness: 0.3,
        clearcoat: 1,
        clearcoatRoughness: 0.06,
    });
}

export function metal(color: string, roughness: number): Material {
    return new MeshPhysicalMaterial({ color, roughness, metalness: 1, envMapIntensity: 1.5 });
}

/** Refraction would draw the scene twice, which a phone can ill afford. This adds reflections to a tint. */
export function glass(color: string, opacity: number): Material {
    const material = new MeshPhysicalMaterial({
        color,
        opacity,
        roughness: 0.04,
        transparent: true,
        premultipliedAlpha: true,
        depthWrite: false,
        forceSinglePass: true,
        side: DoubleSide,
    });
    material.onBeforeCompile = (shader): void => {
        shader.fragmentShader = shader.fragmentShader.replace(
            '#include <opaque_fragment>',
            `
            float edge = pow(1.0 - abs(dot(normal, geometryViewDir)), 3.0);
            float cover = mix(diffuseColor.a, 0.75, edge);
            vec3 shown = 0.7 * cover * totalDiffuse + 2.6 * totalSpecular;
            cover = clamp(cover + max(totalSpecular.r, totalSpecular.b), 0.02, 1.0);
            gl_FragColor = vec4(shown / cover, cover);`,
        );
    };
    return material;
}

/** Browsers read every format that an asset may hold, but TGA. */
async function decode(file: Blob): Promise<ImageBitmap> {
    return createImageBitmap(file).catch(async () => {
        const { data = [], width = 0, height = 0 } = new TGALoader().parse(await file.arrayBuffer());
        return createImageBitmap(new ImageData(Uint8ClampedArray.from(data), width, height));
    });
}

/** Where the image is clear, `ground` shows through. */
export async function textureOf(file: Blob, ground: string): Promise<Texture> {
    const image = await decode(file);
    const pen = context2d(newCanvas(image.width, image.height));
    pen.fillStyle = ground;
    pen.fillRect(0, 0, image.width, image.height);
    pen.drawImage(image, 0, 0);
    const settings = {
        colorSpace: SRGBColorSpace,
        wrapS: RepeatWrapping,
        wrapT: RepeatWrapping,
        anisotropy: 8,
    };
    return Object.assign(new CanvasTexture(pen.canvas), settings);
}

/** An asset as it describes itself. A texture that cannot be read is left out. */
export async function meshOf(shape: Shape): Promise<Mesh> {
    const geometry = new BufferGeometry()
        .setAttribute('position', new BufferAttribute(shape.positions, 3))
        .setAttribute('normal', new BufferAttribute(shape.normals, 3))
        .setIndex(new BufferAttribute(shape.triangles, 1));
    if (shape.uvs.length > 0) geometry.setAttribute('uv', new BufferAttribute(shape.uvs, 2));
    const vertexColors = shape.colours.length > 0;
    const linear = Float32Array.from(shape.colours, (byte) => (byte / 255) ** 2.2);
    if (vertexColors) geometry.setAttribute('color', new BufferAttribute(linear, 4));

    const materials: Material[] = [];
    let start = 0;
    const whole: Shape['submeshes'] = [{ triangleCount: shape.triangles.length / 3 }];
    for (const { triangleCount, colour, texture } of shape.submeshes.length > 0 ? shape.submeshes : whole) {
        geometry.addGroup(3 * start, 3 * triangleCount, materials.length);
        start += triangleCount;
        const tint: Colour = colour ?? (vertexColors ? [1, 1, 1] : shape.colour);
        const color = new Color().setRGB(...tint, SRGBColorSpace);
        const map = texture ? await textureOf(new Blob([texture]), color.getStyle()).catch(() => null) : null;
        if (map) color.setScalar(1);
        const roughness = 0.85 - 0.72 * shape.shine;
        materials.push(
            new MeshPhysicalMaterial({
                map,
                color,
                vertexColors,
                roughness,
                metalness: shape.metallic,
                side: DoubleSide,
            }),
        );
    }
    return new Mesh(geometry, materials);
}
